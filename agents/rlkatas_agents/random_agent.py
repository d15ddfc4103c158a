"""The baseline that every learner should beat."""

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Task
from rlkatas_agents.exploration import any_of


class RandomAgent(Agent):
    """Takes every action with the same probability, and learns nothing."""

    compilable = True

    def __init__(self, task: Task, rng: Generator) -> None:
        self.rng, self.n_states, self.n_actions = rng, task.n_states, task.n_actions

    def act(self, state: int) -> int:
        return any_of(self.n_actions, self.rng)

    def policy(self) -> Floats:
        return np.full((self.n_states, self.n_actions), 1 / self.n_actions)
