"""The baseline that every learner should beat."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Task
from rlkatas_agents.choices import LegalActions


class RandomAgent(Agent):
    """Takes every legal action with the same probability, and learns nothing."""

    compilable = True
    saved_state: ClassVar[Mapping[str, str]] = {}

    def __init__(self, task: Task, rng: Generator) -> None:
        self.rng, self.n_states, self.n_actions = rng, task.n_states, task.n_actions
        self.legal = LegalActions(task)

    def act(self, state: int) -> int:
        return self.legal.draw(state, self.rng)

    def policy(self) -> Floats:
        shares = self.legal.mask / self.legal.counts[:, None]
        return np.array(np.broadcast_to(shares, (self.n_states, self.n_actions)))
