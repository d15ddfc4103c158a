"""The best return within the step limit, which may take a time-dependent policy."""

import numpy as np

from rlkatas.solver import graph
from rlkatas.solver.horizon import values_within
from rlkatas.solver.optimal import optimum
from rlkatas.tables.cutting import restricted
from rlkatas.tables.table import Table, per_table

FEW_SWEEPS = 2_000_000  # steps x transitions: below this, looking for a shortcut is the long way
MOST_WORK = 50_000_000_000  # steps x transitions: about a minute


def is_costly(table: Table) -> bool:
    """Whether returns within the step limit take so long that a report should leave them out."""
    work = (table.max_steps or 0) * table.n_transitions
    return work > MOST_WORK and not (table.deterministic and table.max_step_reward <= 0)


@per_table
def best_return(table: Table, gamma: float = 1.0) -> float:
    """The highest expected return that any behaviour can reach within the step limit."""
    steps = table.max_steps
    if steps is None or _limit_is_irrelevant(table, steps, gamma):
        return table.from_start(optimum(table, gamma).values)
    near = _within_reach(table, steps)
    return near.from_start(values_within(near, steps, gamma))


def _limit_is_irrelevant(table: Table, steps: int, gamma: float) -> bool:
    """True if the optimal paths fit in the limit, and running out the clock cannot beat them."""
    is_small = steps * table.n_transitions <= FEW_SWEEPS
    if is_small or not table.deterministic or table.max_step_reward > 0:
        return False
    values, policy = optimum(table, gamma).values, optimum(table, gamma).policy
    stalling = table.max_step_reward * (steps if gamma == 1 else (1 - gamma**steps) / (1 - gamma))
    if (values[table.start_state] < stalling).any():
        return False
    chain = table.following(policy)
    return bool((graph.distances_to(chain, chain.terminated)[table.start_state] <= steps).all())


def _within_reach(table: Table, steps: int) -> Table:
    """The table without the states that no episode has time to act in."""
    if steps * table.n_transitions <= FEW_SWEEPS:
        return table
    return restricted(table, graph.steps_from_start(table) < steps, np.zeros(table.n_states))
