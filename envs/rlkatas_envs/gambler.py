"""The gambler's problem (Sutton and Barto, 2018, Example 4.3)."""

from typing import Annotated

from rlkatas import Environment, Layout, Outcome, Range

GOAL = 100


class Gambler(Environment):
    """Stake your capital on coin flips until you have 100, which pays 1, or nothing."""

    n_states = GOAL + 1  # the state is the capital
    actions = tuple(f"stake-{stake}" for stake in range(1, GOAL // 2 + 1))

    def __init__(
        self,
        heads: Annotated[float, Range(0, 1), "the chance of winning a flip"] = 0.4,
        start: Annotated[int, Range(1, GOAL - 1), "the capital to begin with"] = 50,
    ) -> None:
        self.heads, self.start = heads, start

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, self.start)]

    def legal_actions(self, state: int) -> range:
        """Stake no more than you have, and no more than you need."""
        return range(min(state, GOAL - state))

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        stake = action + 1
        won, lost = state + stake, state - stake
        return [
            Outcome(self.heads, won, float(won == GOAL), won == GOAL),
            Outcome(1 - self.heads, lost, 0.0, lost == 0),
        ]

    def describe(self, state: int) -> str:
        return f"capital {state}"

    def layout(self) -> Layout:
        return Layout(kind="line", x_label="capital")
