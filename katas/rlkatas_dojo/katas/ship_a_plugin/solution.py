from rlkatas import Environment, Outcome, hookimpl


class Frog(Environment):
    """Cross the pond by safe hops, or by leaps that may end in a swim back to the bank."""

    actions = ("hop", "leap")
    max_steps = 100

    def __init__(self, pads: int = 12, splash: float = 0.2) -> None:
        self.n_states, self.splash = pads, splash

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, 0)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if action == 0:
            return [self.land(1.0, state + 1)]
        return [self.land(1 - self.splash, state + 3), self.land(self.splash, 0)]

    def land(self, probability: float, pad: int) -> Outcome:
        last = self.n_states - 1
        return Outcome(probability, min(pad, last), -1.0, pad >= last)

    def describe(self, state: int) -> str:
        return f"on pad {state}"

    def render(self, state: int) -> str:
        return "~".join("F" if pad == state else "o" for pad in range(self.n_states))


@hookimpl
def rlkatas_environments() -> dict[str, type[Environment]]:
    return {"frog": Frog}
