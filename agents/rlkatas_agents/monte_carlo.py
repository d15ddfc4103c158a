"""On-policy first-visit Monte Carlo control (Sutton and Barto, 2018, section 5.4)."""

from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents.value_learner import ValueLearner

LONGEST_TRAIL = 100_000


class MonteCarlo(ValueLearner):
    """Waits for the episode's end, then learns from the return that really followed."""

    compilable = runs_on_lists = True
    on_policy = True
    keeps_optimism = False
    memory = 10.0

    def __init__(self, task: Task, rng: Generator, **settings: Any) -> None:
        super().__init__(task, rng, **settings)
        room = min(task.max_steps or 1000, LONGEST_TRAIL)
        self.states, self.actions = np.zeros(room, int), np.zeros(room, int)
        self.rewards = np.zeros(room)
        self.visits = np.zeros(self.q.shape, np.int32)  # on the trail
        self.length, self.rest = 0, 0.0

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        step = self.length
        self.states[step], self.actions[step], self.rewards[step] = state, action, reward
        self.visits[state][action] += 1
        self.length += 1
        # An episode that is cut short has a future, for which the estimate stands in.
        self.rest = 0.0 if terminated else max(self.q[next_state])
        if self.length == len(self.rewards):
            self.end_episode()

    def end_episode(self) -> None:
        total = self.rest
        for step in range(self.length - 1, -1, -1):
            state, action = self.states[step], self.actions[step]
            total = self.rewards[step] + self.gamma * total
            self.visits[state][action] -= 1
            if self.visits[state][action] == 0:  # this was the first visit
                error = total - self.q[state][action]
                self.q[state][action] += self.learning_rate(state, action) * error
        self.length = 0
