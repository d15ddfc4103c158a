"""Policy iteration (Howard, 1960), with exact evaluations and care for rounding.

It changes an action only for a strictly better one. At gamma 1 that keeps a proper policy proper,
so it neither hangs nor cycles on ties.
"""

import itertools

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.horizon import best_of
from rlkatas.solver.krylov import Sweeps, sweeps_for
from rlkatas.solver.sizes import is_small
from rlkatas.tables.table import Table

TIE = 1e-13  # a relative difference this small is rounding


def evaluate(table: Table, policy: Ints, gamma: float) -> Floats:
    """Each state's value under the policy, to the last digits, or -inf where it has none."""
    values = evaluate_policy(table, policy, gamma, accuracy=TIE / 10)
    return np.where(np.isfinite(values), values, -np.inf)


def policy_iteration(table: Table, policy: Ints, gamma: float) -> tuple[Floats, Ints]:
    """Evaluate, switch to strictly better actions, and repeat."""
    values, look_ahead = evaluate(table, policy, gamma), LookAhead(table, gamma)
    while not np.array_equal(improved := improve(table, values, policy, gamma), policy):
        margin = rounding(table, values, policy)
        for candidate in (look_ahead(values, improved), improved):
            new_values = evaluate(table, candidate, gamma)
            if not (fell := new_values < values - 1000 * margin).any():
                break
        else:  # rounding closed a loop that is not better at all
            candidate = np.where(fell, policy, improved)
            new_values = evaluate(table, candidate, gamma)
        if not (new_values > values + margin / 2).any():
            break
        values, policy = new_values, candidate
    return values, policy


def improve(table: Table, values: Floats, policy: Ints, gamma: float) -> Ints:
    q = table.action_values(values, gamma)
    best, current = q.argmax(axis=1), q[np.arange(table.n_states), policy]
    return np.where(best_of(q) > current + rounding(table, values, best), best, policy)


class LookAhead:
    """Improves a policy further by sweeps, which cost far less than evaluations.

    Each call may sweep for twice as long, so a long corridor does not take an evaluation per state.
    """

    def __init__(self, table: Table, gamma: float) -> None:
        self._table, self._gamma = table, gamma
        self._sweeps: Sweeps | None = None
        self._rounds = itertools.chain([0, 0] * is_small(table), (2**n for n in itertools.count(3)))

    def __call__(self, values: Floats, policy: Ints) -> Ints:
        if not (rounds := next(self._rounds)):
            return policy
        self._sweeps = sweeps = self._sweeps or sweeps_for(self._table, self._gamma)
        values, actions, quiet = values[sweeps.order], policy[sweeps.order].astype(np.int64), 0
        for _ in range(rounds):
            quiet = 0 if sweeps.improve(values, actions, 100 * TIE) else quiet + 1
            if quiet > 3:
                break
            sweeps.follow(actions)
            sweeps.sweep(values, 4)
        improved = np.empty_like(actions)
        improved[sweeps.order] = actions
        return improved


def rounding(table: Table, values: Floats, policy: Ints | None = None) -> Floats:
    """How far each value may be off through rounding alone: a share of the terms that make it."""
    size = np.where(np.isfinite(values), np.abs(values), 0.0)
    if policy is not None and table.mean_reward_range[0] < 0 < table.mean_reward_range[1]:
        rows = np.arange(0, table.n_rows, table.n_actions) + policy
        size += np.abs(table.expected_reward[rows]) + table.next_values(size, 1.0)[rows]
    return TIE * size
