"""Choose the method from the table's structure. docs/scores.md has the same table in words."""

from typing import Literal

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.solver.horizon import sweeps
from rlkatas.solver.improvement import evaluate, policy_iteration, rounding
from rlkatas.solver.modified import has_a_horizon, modified_policy_iteration
from rlkatas.solver.proper import proper_policy, without_endless_gains
from rlkatas.solver.settled import settle
from rlkatas.solver.shortest_paths import is_a_maze, shortest_paths
from rlkatas.solver.sizes import is_small
from rlkatas.tables.cutting import restricted
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

Method = Literal[
    "shortest-paths", "policy-iteration", "modified-policy-iteration", "value-iteration"
]

MAX_SWEEPS = 1_000_000


def best_method(table: Table, gamma: float) -> Method:
    if is_a_maze(table, gamma):
        return "shortest-paths"
    if has_a_horizon(table, gamma) and not is_small(table):
        return "modified-policy-iteration"
    return "policy-iteration"


def solve_by(method: Method, table: Table, gamma: float) -> tuple[Floats, Ints | None]:
    """The optimal values and, unless the method has none, a policy that earns them.

    A state is worth inf if it can gain for ever, and -inf if it cannot help losing for ever.
    """
    if method == "shortest-paths":
        if not is_a_maze(table, gamma):
            raise RlkatasError(
                "Shortest paths need gamma 1 and a deterministic table where only endings pay."
            )
        return shortest_paths(table), None
    if gamma < 1 or (table.max_step_reward >= 0 and has_a_horizon(table, gamma)):
        return _iterate(method, table, gamma)
    table, endless = without_endless_gains(table, gamma)
    known, values, policy = settle(table)
    if not known.all():
        values[~known], policy[~known] = _iterate(method, restricted(table, ~known, values), gamma)
    return np.where(endless, np.inf, values), policy


def _iterate(method: Method, table: Table, gamma: float) -> tuple[Floats, Ints]:
    """Policy iteration finishes whatever the others cannot prove."""
    if method == "modified-policy-iteration" and has_a_horizon(table, gamma):
        values, policy, is_proven = modified_policy_iteration(table, gamma)
        if is_proven:
            return values, policy
    elif method == "value-iteration":
        policy = table.action_values(_value_iteration(table, gamma), gamma).argmax(axis=1)
    else:
        return policy_iteration(table, proper_policy(table, gamma), gamma)
    if gamma == 1:
        is_proper = np.isfinite(evaluate(table, policy, gamma))
        policy = np.where(is_proper, policy, proper_policy(table, gamma))
    return policy_iteration(table, policy, gamma)


def _value_iteration(table: Table, gamma: float) -> Floats:
    """Back up until no value moves (Bellman, 1957). From below, this is sound at gamma 1 too."""
    values = evaluate(table, proper_policy(table, gamma), gamma)
    for _, raised in sweeps(table, values, gamma, MAX_SWEEPS):
        if (raised <= values + rounding(table, values)).all():
            break
        values = raised
    return values
