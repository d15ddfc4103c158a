"""Backward induction: the best values when only so many steps are left."""

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.tables.table import Table

SMALL = 30_000_000  # sweeps x transitions: below this, numpy is quicker than importing scipy
NEGLIGIBLE, ROUNDING = 1e-12, 2e-15
STRIDE = 12  # sweeps between looks for a shortcut; it spans loops of 2, 3, 4 and 6 steps


def sweeps(
    table: Table, values: Floats, gamma: float, most: int
) -> Iterator[tuple[Floats, Floats]]:
    """Apply the Bellman backup up to `most` times, giving action values and values after each."""
    backup = _backup(table, gamma, most)
    for _ in range(most):
        q = backup(values)
        values = best_of(q)
        yield q, values


def values_within(table: Table, steps: int, gamma: float = 1.0) -> Floats:
    """Each state's best expected return in at most `steps` steps."""
    before = last_gain = np.full(table.n_states, np.nan)  # which fails both tests at first
    for done, (_, values) in enumerate(sweeps(table, np.zeros(table.n_states), gamma, steps), 1):
        strides_left, odd_steps = divmod(steps - done, STRIDE)
        if odd_steps:
            continue
        gain = values - before
        if (
            np.abs(gain).max() * strides_left
            <= NEGLIGIBLE * np.abs(values[table.start_state]).min()
        ):
            # No later stride can gain more than this one.
            break
        repeats = np.abs(gain - last_gain).max() <= ROUNDING * np.abs(values).max()
        if repeats and table.n_actions == 1:  # with no choices, it will repeat for ever
            return np.asarray(values + strides_left * gain)
        before, last_gain = values, gain
    return values


def best_of(q: Floats) -> Floats:
    """The highest value in each row. `q.max(axis=1)` is slow on rows this short."""
    best: Floats = reduce(np.maximum, q.T)
    return best


def _backup(table: Table, gamma: float, times: int) -> Callable[[Floats], Floats]:
    if table.deterministic or times * table.n_transitions <= SMALL:
        return lambda values: table.action_values(values, gamma)
    from scipy.sparse import csr_array

    weights = gamma * table.probability * ~table.terminated
    shape = table.n_rows, table.n_states
    matrix = csr_array((weights, table.next_state, table.indptr), shape, copy=True)
    matrix.eliminate_zeros()  # 0 x inf is not 0
    return lambda values: (table.expected_reward + matrix @ values).reshape(table.n_states, -1)
