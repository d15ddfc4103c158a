"""Policy iteration, with care for rounding."""

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.horizon import best_of
from rlkatas.tables.table import Table

TIE = 1e-13  # a relative difference this small is rounding


def evaluate(table: Table, policy: Ints, gamma: float) -> Floats:
    """Each state's value under the policy, or -inf where it has none."""
    values = evaluate_policy(table, policy, gamma)
    return np.where(np.isfinite(values), values, -np.inf)


def policy_iteration(
    table: Table, policy: Ints, gamma: float, rows: Flags | None = None
) -> tuple[Floats, Ints]:
    """Evaluate, switch to strictly better actions among `rows`, and repeat (Howard, 1960)."""
    values = evaluate(table, policy, gamma)
    while True:
        improved = improve(table, values, policy, gamma, rows)
        if (improved == policy).all():
            return values, policy
        new_values = evaluate(table, improved, gamma)
        finite = np.isfinite(values)
        fell = new_values < values - 1000 * rounding(table, values, policy)
        if fell.any():  # rounding closed a loop that is not better at all
            improved = np.where(fell, policy, improved)
            new_values = evaluate(table, improved, gamma)
        if not (new_values > values + rounding(table, values, policy) / 2)[finite].any():
            return values, policy
        values, policy = new_values, improved


def improve(
    table: Table, values: Floats, policy: Ints, gamma: float, rows: Flags | None = None
) -> Ints:
    q = table.action_values(values, gamma)
    current = q[np.arange(table.n_states), policy]
    if rows is not None:
        q[~rows.reshape(q.shape)] = -np.inf
    return np.where(
        best_of(q) > current + rounding(table, values, q.argmax(axis=1)), q.argmax(axis=1), policy
    )


def rounding(table: Table, values: Floats, policy: Ints | None = None) -> Floats:
    """How far each value may be off through rounding alone: a share of the terms that make it."""
    size = np.where(np.isfinite(values), np.abs(values), 0.0)
    if policy is not None and table.expected_reward.min() < 0 < table.expected_reward.max():
        rows = np.arange(0, table.n_rows, table.n_actions) + policy
        after = table.mean_by_row(size[table.next_state] * ~table.terminated)
        size += np.abs(table.expected_reward[rows]) + after[rows]
    return TIE * size
