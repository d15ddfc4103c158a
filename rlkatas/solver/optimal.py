"""Optimal values and policies with no step limit, at any gamma up to and including 1."""

from functools import cached_property

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.solver.improvement import evaluate, rounding
from rlkatas.solver.methods import Method, best_method, solve_by
from rlkatas.solver.modified import has_a_horizon
from rlkatas.solver.sizes import is_small
from rlkatas.solver.ties import greedy_policy
from rlkatas.tables.table import Table


class Optimum:
    """The optimal values, and on request a policy that earns them and ends where it can."""

    def __init__(self, table: Table, gamma: float, method: Method | None = None) -> None:
        self._table, self._gamma = table.variant(optima={}), gamma  # which keeps it out of a cycle
        self.method = method or best_method(table, gamma)
        self.values, self._found = solve_by(self.method, table, gamma)

    @cached_property
    def policy(self) -> Ints:
        table, gamma, found = self._table, self._gamma, self._found
        is_quick = is_small(table) or (table.deterministic and table.terminated.any())
        if found is not None and has_a_horizon(table, gamma) and not is_quick:
            return found  # delay costs something, so breaking ties would gain little
        if found is not None and (self.values == np.inf).any():
            return found
        quickest = greedy_policy(table, self.values, gamma)
        if found is None or np.array_equal(quickest, found):
            return quickest
        # Over very long episodes, differences too small to tell from ties can add up.
        least = self.values - 1000 * rounding(table, self.values, found)
        return quickest if (evaluate(table, quickest, gamma) >= least).all() else found


def optimum(table: Table, gamma: float) -> Optimum:
    """Computed once per table."""
    if gamma not in table.optima:
        table.optima[gamma] = Optimum(table, gamma)
    found: Optimum = table.optima[gamma]
    return found


def optimise(table: Table, gamma: float, method: Method | None = None) -> tuple[Floats, Ints]:
    """The optimal values and an optimal policy."""
    found = Optimum(table, gamma, method)
    return found.values, found.policy
