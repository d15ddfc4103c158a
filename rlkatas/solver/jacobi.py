"""Sweeps as matrix products, for when there is no numba or the table is small."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.solver.sizes import has_scipy, is_small
from rlkatas.tables.table import Table


class Jacobi:
    """It does what `GaussSeidel` does, but every new value waits for the next sweep."""

    def __init__(self, table: Table, gamma: float, rewards: Floats) -> None:
        self.order, self.stretch = np.arange(table.n_states), np.ones(1)
        self._first_rows = self.order * table.n_actions
        self._matrix, self._rewards = transition_matrix(table, gamma), rewards
        self._chain = self._matrix, rewards

    def improve(self, values: Floats, policy: Ints, tie: float) -> int:
        q = self._rewards + self._matrix @ values
        best_actions = q.reshape(len(values), -1).argmax(axis=1)
        best, current = q[self._first_rows + best_actions], q[self._first_rows + policy]
        with np.errstate(invalid="ignore"):
            gains = best - current > tie * np.abs(best)
        values[:], policy[:] = np.where(gains, best, current), np.where(gains, best_actions, policy)
        return int(np.count_nonzero(gains))

    def follow(self, policy: Ints) -> None:
        rows = self._first_rows + policy
        self._chain = self._matrix[rows], self._rewards[rows]

    def sweep(self, values: Floats, times: int = 1, rewards: Floats | None = None) -> None:
        matrix, own_rewards = self._chain
        for _ in range(times):
            np.add(matrix @ values, own_rewards if rewards is None else rewards, out=values)


def transition_matrix(table: Table, gamma: float) -> Any:
    """Rows x states: gamma times the probability of going on to each state."""
    if is_small(table):
        return _Product(lambda values: table.next_values(values, gamma))
    if not has_scipy():
        return _Entries(table, gamma)
    from scipy.sparse import csr_array

    weights = gamma * table.weight * ~table.terminated
    matrix = csr_array((weights, table.next_state, table.indptr), (table.n_rows, table.n_states))
    if not weights.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()  # 0 x inf is not 0
    return matrix


class _Product:
    """As much of a sparse matrix as the sweeps need, in numpy alone."""

    def __init__(self, times: Callable[[Floats], Floats]) -> None:
        self._times = times

    def __matmul__(self, values: Floats) -> Floats:
        return self._times(values)

    def __getitem__(self, rows: Ints) -> "_Product":
        return _Product(lambda values: self._times(values)[rows])


class _Entries:
    """The same for a large table, where it pays to sweep the rows of a policy alone."""

    def __init__(self, table: Table, gamma: float) -> None:
        weights = gamma * table.weight * ~table.terminated
        kept = weights != 0  # 0 x inf is not 0
        self._table, self._gamma, self._weights = table, gamma, weights[kept]
        self._rows = table.row_numbers[kept].astype(np.intp)
        self._columns = table.next_state[kept].astype(np.intp)

    def __matmul__(self, values: Floats) -> Floats:
        terms = self._weights * values[self._columns]
        return np.asarray(np.bincount(self._rows, terms, self._table.n_rows), float)

    def __getitem__(self, rows: Ints) -> "_Entries":
        """`rows` holds one row of each state."""
        return _Entries(self._table.following(rows % self._table.n_actions), self._gamma)
