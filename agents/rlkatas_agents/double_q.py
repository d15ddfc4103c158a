"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, 2018, section 6.7)."""

from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents.exploration import any_of, greedy
from rlkatas_agents.value_learner import ValueLearner


class DoubleQ(ValueLearner):
    """One table picks the next action and another values it, so luck is not taken for merit."""

    compilable = runs_on_lists = True
    keeps_optimism = False
    memory = 100.0  # each table gets half of the updates, and learns from the other's errors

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
            future = judge[next_state][greedy(chooser[next_state], self.random_ties, self.rng)]
        error = reward + self.gamma * future - chooser[state][action]
        chooser[state][action] += self.learning_rate(state, action) * error
        self.q[state][action] = (chooser[state][action] + judge[state][action]) / 2
