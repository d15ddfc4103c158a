"""Backward induction: the best values when only so many steps are left."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.base.progress import report
from rlkatas.solver.jacobi import transition_matrix
from rlkatas.solver.sizes import has_scipy, is_small
from rlkatas.tables.table import Table

SMALL = 30_000_000  # sweeps x transitions: below this, numpy is quicker than importing scipy
SHARE = 300_000  # transitions that repay a thread
NEGLIGIBLE, ROUNDING = 1e-12, 2e-15
STRIDE = 12  # sweeps between looks for a shortcut; it spans loops of 2, 3, 4 and 6 steps


def sweeps(
    table: Table, values: Floats, gamma: float, most: int
) -> Iterator[tuple[Floats, Floats]]:
    """Apply the Bellman backup up to `most` times, giving action values and values after each."""
    backup = _backup(table, gamma, most)
    for done in range(most):
        q, values = backup(values)
        if done % 64 == 63:
            report("sweeps at most", done, most)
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


def _backup(table: Table, gamma: float, times: int) -> Callable[[Floats], tuple[Floats, Floats]]:
    """A function from values to action values and their best. A large table uses every core."""
    if is_small(table) or table.deterministic or times * table.n_transitions <= SMALL:
        return lambda values: (q := table.action_values(values, gamma), best_of(q))
    matrix, q = transition_matrix(table, gamma), np.empty((table.n_actions, table.n_states))
    if not has_scipy():  # and perhaps no threads either
        paid, shape = table.expected_reward, (table.n_states, table.n_actions)
        return lambda values: (q := (matrix @ values + paid).reshape(shape), best_of(q))
    rewards = table.expected_reward.reshape(table.n_states, -1).T
    cores = min(os.cpu_count() or 1, 1 + table.n_transitions // SHARE)
    bounds = np.linspace(0, table.n_states, cores + 1).astype(int)
    rows = np.arange(table.n_rows).reshape(table.n_states, -1).T  # by action, so that max is quick
    parts = [slice(*pair) for pair in pairwise(bounds)]
    blocks = [(part, matrix[rows[:, part].ravel()], rewards[:, part].copy()) for part in parts]
    threads = ThreadPoolExecutor(cores)

    def backup(values: Floats) -> tuple[Floats, Floats]:
        def fill(part: slice, block: Any, paid: Floats) -> None:
            np.add((block @ values).reshape(paid.shape), paid, out=q[:, part])
            q[:, part].max(axis=0, out=best[part])

        best = np.empty_like(values)
        others = [threads.submit(fill, *block) for block in blocks[1:]]
        fill(*blocks[0])
        for other in others:
            other.result()
        return q.T, best

    return backup
