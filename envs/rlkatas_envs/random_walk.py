"""The random walk (Sutton and Barto, 2018, Examples 6.2 and 7.1), a task for prediction."""

from typing import Annotated

from rlkatas import Environment, Layout, Outcome, Range


class RandomWalk(Environment):
    """Drift left or right until you leave by either end. There is nothing to choose."""

    actions = ("step",)

    def __init__(
        self,
        length: Annotated[int, Range(1, 10_000), "the states between the two ends"] = 5,
        left_reward: Annotated[float, "for leaving on the left; the right pays 1"] = 0.0,
    ) -> None:
        self.length = length
        self.ends = {0: float(left_reward), length + 1: 1.0}

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, (self.length + 1) // 2)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [
            Outcome(0.5, position, self.ends.get(position, 0.0), position in self.ends)
            for position in (state - 1, state + 1)
        ]

    def describe(self, state: int) -> str:
        if state in self.ends:
            return "off the right end" if state else "off the left end"
        return f"position {state} of {self.length}"

    def layout(self) -> Layout:
        return Layout(kind="line", x_label="position")
