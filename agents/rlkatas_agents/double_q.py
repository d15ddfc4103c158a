"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, 2018, section 6.7)."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents import defaults
from rlkatas_agents.choices import any_of, greedy
from rlkatas_agents.value_learner import ValueLearner


class DoubleQ(ValueLearner):
    """One table picks the next action and another values it, which reduces maximization bias."""

    compilable = True
    keeps_optimism = False
    half_life = defaults.DOUBLE_Q_HALF_LIFE
    saved_state: ClassVar[Mapping[str, str]] = {"halves": "halves"}

    def __init__(self, task: Task, rng: Generator, **settings: Any) -> None:
        super().__init__(task, rng, **settings)
        self.halves = np.stack([self.q, self.q])  # q, on which it acts, is their mean

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        coin = any_of(2, self.rng)
        chooser, judge = self.halves[coin], self.halves[1 - coin]
        future = 0.0
        if not terminated:
            best = greedy(chooser[next_state], self.exploration.random_ties, self.rng)
            future = judge[next_state][best]
        td_error = reward + self.gamma * future - chooser[state][action]
        chooser[state][action] += self.learning_rate.step(state, action) * td_error
        self.q[state][action] = (chooser[state][action] + judge[state][action]) / 2
