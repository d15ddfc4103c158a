from rlkatas import Environment, Outcome, hookimpl


class MyGame(Environment):
    """Say in one line what the player has to do."""

    actions = ("one thing", "another")
    max_steps = 100

    def __init__(self, size: int = 10) -> None:
        self.n_states = size

    def starts(self) -> list[tuple[float, int]]:
        raise NotImplementedError

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        raise NotImplementedError

    def describe(self, state: int) -> str:
        raise NotImplementedError


@hookimpl
def rlkatas_environments() -> dict[str, type[Environment]]:
    raise NotImplementedError
