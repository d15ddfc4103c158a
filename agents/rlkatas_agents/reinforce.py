"""REINFORCE with a baseline (Williams, 1992; Sutton and Barto, 2018, section 13.4)."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents import defaults
from rlkatas_agents.policy_gradient import PolicyGradient


class Reinforce(PolicyGradient):
    """Waits for the episode's end, then favours the actions whose returns beat the baseline."""

    compilable = True
    saved_state: ClassVar[Mapping[str, str]] = {}  # nothing waits between episodes

    def __init__(self, task: Task, rng: Generator, **settings: Any) -> None:
        super().__init__(task, rng, **settings)
        room = defaults.longest_trajectory(task)
        self.states, self.actions = np.zeros(room, int), np.zeros(room, int)
        self.rewards = np.zeros(room)
        self.length, self.future = 0, 0.0

    def usual_alpha(self, task: Task) -> float:
        return defaults.policy_alpha(task) * defaults.REINFORCE_CAUTION

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        step = self.length
        self.states[step], self.actions[step], self.rewards[step] = state, action, reward
        self.length += 1
        # An episode that is cut short has a future, for which the baseline stands in.
        self.future = 0.0 if terminated else self.v[next_state]
        if self.length == len(self.rewards):
            self.end_episode()

    def end_episode(self) -> None:
        sampled_return = self.future
        for step in range(self.length - 1, -1, -1):
            state = self.states[step]
            sampled_return = self.rewards[step] + self.gamma * sampled_return
            self.update(state, self.actions[step], sampled_return - self.v[state])
        self.length = 0
