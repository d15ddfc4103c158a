"""Dyna-Q (Sutton, 1990; Sutton and Barto, 2018, section 8.2)."""

from typing import Annotated, Any

from numpy.random import Generator

from rlkatas import Range, Task
from rlkatas_agents.exploration import any_of
from rlkatas_agents.model import ModelLearner
from rlkatas_agents.q_learning import QLearning


class DynaQ(QLearning, ModelLearner):
    """Q-learning that rehearses remembered steps after each real one."""

    compilable = runs_on_lists = True
    q_update = QLearning.learn

    def __init__(
        self,
        task: Task,
        rng: Generator,
        planning_steps: Annotated[int, Range(0, 10_000), "rehearsed steps per real one"] = 5,
        **settings: Any,
    ) -> None:
        super().__init__(task, rng, **settings)
        self.start_model(task)
        self.planning_steps = planning_steps

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        self.q_update(state, action, reward, next_state, terminated)
        self.remember(state, action, reward, next_state, terminated)
        for _ in range(self.planning_steps):
            row = self.seen_row[any_of(self.n_seen, self.rng)]
            seen = self.recall(row, self.rng)
            paid, after, ended = self.seen_reward[seen], self.seen_next[seen], self.seen_end[seen]
            self.q_update(row // self.n_actions, row % self.n_actions, paid, after, ended)
