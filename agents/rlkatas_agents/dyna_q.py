"""Dyna-Q (Sutton, 1990; Sutton and Barto, 2018, section 8.2)."""

from collections.abc import Mapping
from typing import Any, ClassVar

from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents.model import SAVED_MODEL, Model
from rlkatas_agents.parameters import PlanningSteps
from rlkatas_agents.q_learning import QLearning


class DynaQ(QLearning):
    """Q-learning from each real step, and then from steps that its model simulates."""

    compilable = True
    saved_state: ClassVar[Mapping[str, str]] = SAVED_MODEL

    def __init__(
        self,
        task: Task,
        rng: Generator,
        planning_steps: PlanningSteps = 5,
        **settings: Any,
    ) -> None:
        super().__init__(task, rng, **settings)
        self.model, self.planning_steps = Model(task), planning_steps

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        super().learn(state, action, reward, next_state, terminated)
        self.model.add(state, action, reward, next_state, terminated)
        for _ in range(self.planning_steps):
            state, action, reward, next_state, terminated = self.model.simulate(self.rng)
            super().learn(state, action, reward, next_state, terminated)
