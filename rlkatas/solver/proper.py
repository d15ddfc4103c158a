"""Where to begin at gamma 1, at which a policy has a value only if it is proper.

Here a proper policy surely ends, or comes to rest where every reward is 0.
"""

from dataclasses import replace

import numpy as np

from rlkatas.base.arrays import Flags, Ints
from rlkatas.solver import graph
from rlkatas.solver.improvement import LookAhead, evaluate, improve
from rlkatas.tables.table import Table, per_table


@per_table
def resting_rows(table: Table, gamma: float) -> Flags:
    """The actions among which play can go on for ever for nothing, which counts as ending."""
    free = table.expected_reward == 0
    return graph.end_components(table, free) if gamma == 1 and free.any() else np.zeros_like(free)


def proper_policy(table: Table, gamma: float) -> Ints:
    """A policy to improve on, from the graph alone. It is proper wherever any policy is."""
    every_row = np.ones(table.n_rows, bool)
    if gamma < 1:
        return graph.heading_for(table, graph.best_endings(table), every_row)[0]
    resting = resting_rows(table, gamma)
    safe, _ = graph.surely_reaching(table, table.terminated | table.spread(resting), every_row)
    rests = resting.reshape(table.n_states, -1)
    return np.where(rests.any(axis=1), rests.argmax(axis=1), safe)


def without_endless_gains(table: Table, gamma: float) -> tuple[Table, Flags]:
    """The table with play ending in the states that can gain for ever, and those states.

    No other state can reach them, so no other value changes.
    """
    endless = _gains_for_ever(table) if gamma == 1 else np.zeros(table.n_states, bool)
    if not endless.any():
        return table, endless
    cut = endless[table.state]
    return replace(table, terminated=table.terminated | cut, reward=table.reward * ~cut), endless


def _gains_for_ever(table: Table) -> Flags:
    """The states that can reach a loop whose average reward is above 0.

    With one more action, to stop for nothing, improvement closes a loop only if the loop gains.
    """
    endless = np.zeros(table.n_states, bool)
    if table.max_step_reward <= 0:
        return endless
    if not (
        graph.end_components(table, np.ones(table.n_rows, bool)) & (table.expected_reward > 0)
    ).any():
        return endless
    ends, stop = table.indptr[table.n_actions :: table.n_actions], table.n_actions
    sizes = np.insert(np.diff(table.indptr).reshape(table.n_states, -1), stop, 1, axis=1)
    stoppable = replace(
        table,
        actions=(*table.actions, "stop"),
        indptr=np.append(0, sizes.cumsum()),
        probability=np.insert(table.probability, ends, 1.0),
        next_state=np.insert(table.next_state, ends, 0),
        reward=np.insert(table.reward, ends, 0.0),
        terminated=np.insert(table.terminated, ends, True),
        penalty=np.insert(table.penalty, ends, False),
    )
    policy, look_ahead = np.full(table.n_states, stop), LookAhead(stoppable, 1.0)
    while True:
        values = evaluate(stoppable, policy, 1.0)
        if not np.isfinite(values).all():
            endless |= graph.can_reach(table, ~np.isfinite(values))
            policy[endless] = stop
            continue
        improved = np.where(endless, stop, improve(stoppable, values, policy, 1.0))
        if (improved == policy).all():
            return endless
        policy = np.where(endless, stop, look_ahead(values, improved))
