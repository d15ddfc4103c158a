"""The maximization bias example (Sutton and Barto, 2018, Example 6.7)."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from rlkatas import Environment, Layout, Outcome, Point, Range

LEFT, RIGHT = 0, 1


class MaximizationBias(Environment):
    """Go right and end with 0, or left to noisy arms that look good and lose 0.1 on average."""

    keys: ClassVar[Mapping[str, int]] = {"left": LEFT, "right": RIGHT}

    def __init__(self, arms: Annotated[int, Range(1, 10_000), "the actions in B"] = 10) -> None:
        self.arms = arms
        # In B, left and right serve as the first two arms.
        self.actions = ("left", "right", *(f"arm-{arm}" for arm in range(2, arms)))

    def starts(self) -> list[tuple[float, str]]:
        return [(1.0, "A")]

    def legal_actions(self, state: str) -> range:
        return range(2 if state == "A" else self.arms)

    def outcomes(self, state: str, action: int) -> list[Outcome]:
        if state == "B":
            return [Outcome(1.0, "end", -0.1, True)]
        if action == LEFT:
            return [Outcome(1.0, "B", 0.0, False)]
        return [Outcome(1.0, "end", 0.0, True)]

    def reward_noise(self, state: str, action: int) -> float:
        return 1.0 if state == "B" else 0.0

    def describe(self, state: str) -> str:
        return state

    def layout(self) -> Layout:
        return Layout(kind="points")

    def place(self, state: str) -> Point:
        x, y = {"A": (1, 1), "B": (0, 0), "end": (2, 0)}[state]
        return Point(x, y, state)
