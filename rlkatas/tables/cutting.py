"""Smaller tables, made from a table by taking states or actions away."""

from dataclasses import replace

import numpy as np

from rlkatas.base.arrays import Flags, Floats
from rlkatas.tables.table import Table


def restricted(table: Table, states: Flags, outside: Floats) -> Table:
    """The table of these states alone. A step to another one ends, and is paid its `outside` value.

    An action that may lead to a value of -inf is ruled out.
    """
    if states.all():
        return table
    rows, renumbered = np.repeat(states, table.n_actions), np.maximum(states.cumsum() - 1, 0)
    kept = np.flatnonzero(table.spread(rows))
    next_state, terminated = table.next_state[kept], table.terminated[kept]
    leaves = ~states[next_state] & ~terminated
    paid = np.where(leaves, outside[next_state], 0.0)
    inner = replace(
        table,
        n_states=int(states.sum()),
        indptr=np.append(0, np.diff(table.indptr)[rows].cumsum()).astype(np.int32),
        probability=table.probability[kept],
        next_state=renumbered[next_state].astype(np.int32),
        reward=table.reward[kept] + np.where(np.isfinite(paid), paid, 0.0),
        terminated=terminated | leaves,
        penalty=table.penalty[kept],
        legal=None,
        noise=None,
        start_state=renumbered[table.start_state],
    )
    return without_rows(inner, inner.any_by_row(np.isinf(paid)))


def without_rows(table: Table, rows: Flags) -> Table:
    """These actions become costly steps that go nowhere, which no undiscounted optimum takes."""
    if not rows.any():
        return table
    entries, cost = table.spread(rows), np.abs(table.reward).max() or 1.0
    return replace(
        table,
        next_state=np.where(entries, table.state, table.next_state),
        reward=np.where(entries, -cost, table.reward),
        terminated=table.terminated & ~entries,
    )
