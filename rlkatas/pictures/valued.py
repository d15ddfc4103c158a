"""What a picture of a policy shows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.solver import graph
from rlkatas.tables.table import Table


@dataclass(frozen=True)
class ValuedPolicy:
    """Each state's action and exact value, and the states of one episode."""

    table: Table
    gamma: float
    values: Floats
    actions: Ints
    path: list[int]

    @cached_property
    def q(self) -> Floats:
        """States x actions, with NaN for an illegal action."""
        q = self.table.action_values(self.values, self.gamma)
        return q if self.table.legal is None else np.where(self.table.legal, q, np.nan)

    @cached_property
    def in_play(self) -> Flags:
        return graph.reachable(self.table)

    def is_terminal(self, states: Ints) -> Flags:
        """Whether play has ended in each: it is never acted in, and only ends again for nothing."""
        table, found = self.table, np.zeros(len(states), bool)
        for index in np.flatnonzero(self.values[states] == 0):
            state = states[index]
            entries = slice(*table.indptr[[state * table.n_actions, (state + 1) * table.n_actions]])
            found[index] = table.terminated[entries].all() and not self.in_play[state]
        return found

    def shown_values(self, states: Ints) -> Floats:
        """These states' values, with NaN for the terminal ones."""
        return np.where(self.is_terminal(states), np.nan, self.values[states])
