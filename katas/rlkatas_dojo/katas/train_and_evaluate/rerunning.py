"""The lab's agent for a learner's whole training loop. `find-the-bug` uses it too."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Ints, Task
from rlkatas_agents import defaults
from rlkatas_agents import parameters as p
from rlkatas_agents.choices import ILLEGAL, masked_table
from rlkatas_agents.exploration import EpsilonGreedy
from rlkatas_agents.schedules import Schedule
from rlkatas_dojo import Wrong
from rlkatas_dojo.katas.lab_agents import Alpha, Epsilon, lists_of
from rlkatas_dojo.katas.train_and_evaluate.gym_like import TableEnv


class Rerunner(Agent):
    """For code that owns its loop: runs it from scratch, with one seed, for ever more episodes.

    The episodes of the run itself teach nothing. They are epsilon-greedy on the latest table.
    """

    planner = True  # only to build the simulator that the learner's code plays in
    GROWTH = 1.25

    def __init__(
        self,
        task: Task,
        rng: Generator,
        alpha: Alpha = 0.5,
        gamma: p.Gamma = None,
        epsilon: Epsilon = 0.1,
    ) -> None:
        self.alpha, self.epsilon = alpha, epsilon
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        self.table, self.lists = task.table, lists_of(task)
        self.q = masked_table(task, 0.0)
        self.is_legal = self.q != ILLEGAL
        self.exploration = EpsilonGreedy(task, Schedule(epsilon), True, rng)
        self.seed, self.episodes, self.trained_for = int(rng.integers(2**32)), 0, 0

    @abstractmethod
    def trainer(self, env: TableEnv) -> tuple[Callable[..., Any], object]:
        """The learner's function, and the environment as that function expects it."""

    def act(self, state: int) -> int:
        return self.exploration.choose(state, self.q[state])

    def end_episode(self) -> None:
        self.episodes += 1
        if self.episodes < self.GROWTH * self.trained_for:
            return
        train, env = self.trainer(TableEnv(self.table, self.lists, self.seed))
        rng = np.random.default_rng(self.seed)
        q = train(env, self.episodes, self.alpha, self.gamma, self.epsilon, rng)
        if np.shape(q) != self.q.shape:
            found = "None" if q is None else f"something of shape {np.shape(q)}"
            raise Wrong(f"Your code must return a table of shape {self.q.shape}, not {found}.")
        self.q, self.trained_for = np.where(self.is_legal, q, ILLEGAL), self.episodes

    def policy(self) -> Ints:
        return np.asarray(self.q.argmax(axis=1))

    def values(self) -> Floats:
        return np.asarray(self.q.max(axis=1))
