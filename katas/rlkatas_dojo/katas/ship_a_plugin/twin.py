from rlkatas import Environment, Outcome, hookimpl


class BankOrRoll(Environment):
    """Roll a die to grow the pot, and bank it before a 1 takes it all."""

    actions = ("bank", "roll")

    def __init__(self, most: int = 30) -> None:
        self.n_states = most + 1

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, 0)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if self.actions[action] == "bank":
            return [Outcome(1.0, state, state, True)]
        pots = [min(state + pips, self.n_states - 1) for pips in range(2, 7)]
        return [Outcome(1 / 6, 0, 0, True)] + [Outcome(1 / 6, pot, 0, False) for pot in pots]

    def describe(self, state: int) -> str:
        return f"{state} in the pot"


@hookimpl
def rlkatas_environments() -> dict[str, type[Environment]]:
    return {"bank-or-roll": BankOrRoll}
