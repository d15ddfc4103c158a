"""On-policy first-visit Monte Carlo control (Sutton and Barto, 2018, section 5.4)."""

from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents import defaults
from rlkatas_agents.value_learner import ValueLearner


class MonteCarlo(ValueLearner):
    """Waits for the episode's end, then learns from the return that really followed."""

    compilable = True
    on_policy = True
    keeps_optimism = False
    half_life = defaults.MONTE_CARLO_HALF_LIFE

    def __init__(self, task: Task, rng: Generator, **settings: Any) -> None:
        super().__init__(task, rng, **settings)
        room = defaults.longest_trajectory(task)
        self.states, self.actions = np.zeros(room, int), np.zeros(room, int)
        self.rewards = np.zeros(room)
        self.visits = np.zeros(self.q.shape)  # in this trajectory
        self.length, self.future = 0, 0.0

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        step = self.length
        self.states[step], self.actions[step], self.rewards[step] = state, action, reward
        self.visits[state][action] += 1
        self.length += 1
        # An episode that is cut short has a future, for which the estimate stands in.
        self.future = 0.0 if terminated else max(self.q[next_state])
        if self.length == len(self.rewards):
            self.end_episode()

    def end_episode(self) -> None:
        sampled_return = self.future
        for step in range(self.length - 1, -1, -1):
            state, action = self.states[step], self.actions[step]
            sampled_return = self.rewards[step] + self.gamma * sampled_return
            self.visits[state][action] -= 1
            if self.visits[state][action] == 0:  # this was the first visit
                error = sampled_return - self.q[state][action]
                self.q[state][action] += self.learning_rate.step(state, action) * error
        self.length = 0
