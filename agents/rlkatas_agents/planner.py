"""What the planners share: they solve the MDP by dynamic programming, and follow the answer."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Ints, Table, Task, exact_score, planning
from rlkatas_agents.choices import LegalActions
from rlkatas_agents.parameters import Gamma


class Planner(Agent):
    """Reads the rules instead of learning from experience."""

    planner = True
    saved_state: ClassVar[Mapping[str, str]] = {"actions": "actions"}

    def __init__(self, task: Task, rng: Generator, gamma: Gamma = None) -> None:
        self.gamma = task.gamma if gamma is None else gamma
        table, unbounded = planning.without_endless_gains(task.table, self.gamma)
        self.state_values = np.where(unbounded, np.inf, self.optimal_values(table, self.gamma))
        if np.isfinite(table.from_start(self.state_values)):
            self.actions = planning.greedy_policy(
                table, np.where(unbounded, 0, self.state_values), self.gamma
            )
        else:  # the task never ends, so a discount stands in for its step limit
            policies = (self.policy_at(task.table, g) for g in planning.stand_in_gammas(table))
            self.actions = max(policies, key=lambda policy: exact_score(task.table, policy).earned)
        self.actions = LegalActions(task).enforce(self.actions)

    @abstractmethod
    def optimal_values(self, table: Table, gamma: float) -> Floats:
        """Each state's value under an optimal policy."""

    def policy_at(self, table: Table, gamma: float) -> Ints:
        return planning.greedy_policy(table, self.optimal_values(table, gamma), gamma)

    def act(self, state: int) -> int:
        return int(self.actions[state])

    def values(self) -> Floats:
        return self.state_values

    def policy(self) -> Ints:
        return self.actions
