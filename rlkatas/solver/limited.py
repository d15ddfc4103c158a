"""The best return within the step limit, which may take a time-dependent policy."""

from dataclasses import replace

import numpy as np

from rlkatas.solver import graph
from rlkatas.solver.horizon import values_within
from rlkatas.solver.optimal import optimum
from rlkatas.tables.table import Table, per_table

FEW_SWEEPS = 2_000_000  # steps x transitions: below this, looking for a shortcut is the long way


@per_table
def best_return(table: Table, gamma: float = 1.0) -> float:
    """The highest expected return that any behaviour can reach within the step limit."""
    steps = table.max_steps
    if steps is None or _limit_is_irrelevant(table, steps, gamma):
        return table.from_start(optimum(table, gamma)[0])
    near = _within_reach(table, steps)
    return near.from_start(values_within(near, steps, gamma))


def _limit_is_irrelevant(table: Table, steps: int, gamma: float) -> bool:
    """True if the optimal paths fit in the limit, and running out the clock cannot beat them."""
    is_small = steps * table.n_transitions <= FEW_SWEEPS
    if is_small or not table.deterministic or table.max_step_reward > 0:
        return False
    values, policy = optimum(table, gamma)
    stalling = table.max_step_reward * (steps if gamma == 1 else (1 - gamma**steps) / (1 - gamma))
    if (values[table.start_state] < stalling).any():
        return False
    chain = table.following(policy)
    return bool((graph.distances_to(chain, chain.terminated)[table.start_state] <= steps).all())


def _within_reach(table: Table, steps: int) -> Table:
    """The table without the states that no episode has time to act in."""
    if steps * table.n_transitions <= FEW_SWEEPS:
        return table
    near = graph.steps_from_start(table) < steps
    if near.all():
        return table
    kept, renumbered = near[table.state], np.maximum(near.cumsum() - 1, 0)
    return replace(
        table,
        n_states=int(near.sum()),
        indptr=np.append(0, np.diff(table.indptr)[np.repeat(near, table.n_actions)].cumsum()),
        probability=table.probability[kept],
        next_state=renumbered[table.next_state[kept]],
        reward=table.reward[kept],
        terminated=table.terminated[kept] | ~near[table.next_state[kept]],
        penalty=table.penalty[kept],
        start_state=renumbered[table.start_state],
    )
