"""The multi-armed bandit testbed (Sutton and Barto, 2018, Section 2.3)."""

from typing import Annotated

import numpy as np

from rlkatas import Environment, Outcome, Range


class Bandit(Environment):
    """Pull one arm, and get its mean reward plus noise. One pull is an episode."""

    n_states = 1

    def __init__(
        self,
        arms: Annotated[int, Range(1, 10_000), "how many there are to choose from"] = 10,
        problem: Annotated[int, Range(0), "the seed that draws the arms' means from N(0, 1)"] = 0,
    ) -> None:
        self.actions = tuple(f"arm-{arm}" for arm in range(arms))
        self.means: list[float] = np.random.default_rng(problem).standard_normal(arms).tolist()

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, 0)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [Outcome(1.0, state, self.means[action], True)]

    def reward_noise(self, state: int, action: int) -> float:
        return 1.0

    def describe(self, state: int) -> str:
        return "about to pull an arm"
