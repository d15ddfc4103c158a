"""LU factorisation where it is cheap: on a thin table, whose steps all stay near their state."""

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.solver import graph
from rlkatas.solver.sizes import has_scipy
from rlkatas.tables.table import Table

WIDEST = 12  # states that a step may skip


class Banded:
    """Each row of I - gamma P as a short band, with the states renumbered by `place`."""

    def __init__(self, table: Table, gamma: float, place: Ints, offsets: Ints) -> None:
        self._table, self._place, self._order = table, place, np.argsort(place)
        self._reach = reach = int(np.abs(offsets).max())
        cells = table.spread(np.arange(table.n_rows)) * (2 * reach + 1) + reach + offsets
        weights = -gamma * table.weight * ~table.terminated
        self._bands = np.bincount(cells, weights, table.n_rows * (2 * reach + 1)).reshape(
            table.n_rows, -1
        )
        self._bands[:, reach] += 1

    def values(self, policy: Ints) -> Floats | None:
        """The policy's values, with no bound on their error, or None if it has none."""
        from scipy.linalg.lapack import dgbtrf, dgbtrs

        reach, rows = self._reach, self._order * self._table.n_actions + policy[self._order]
        # In LAPACK's layout these are the bands of the transpose, with room for fill-in.
        padded = np.zeros((len(rows), 3 * reach + 1))
        padded[:, reach:] = self._bands[rows]
        factors, pivots, is_singular = dgbtrf(padded.T, reach, reach, overwrite_ab=True)
        found, _ = dgbtrs(factors, reach, reach, self._table.expected_reward[rows], pivots, trans=1)
        return None if is_singular or not np.isfinite(found).all() else found[self._place]


def banded(table: Table, gamma: float, renumber: bool) -> Banded | None:
    """The table's bands if it is thin: as it is numbered, or in reverse Cuthill-McKee order."""
    if not has_scipy():
        return None
    place = np.arange(table.n_states)
    if renumber:
        from scipy.sparse import csgraph, csr_array

        if graph.distances_to(table, table.state == 0).max() < table.n_states / WIDEST / 2:
            return None  # a thin table is long
        links = ~table.terminated, table.next_state, table.indptr[:: table.n_actions].copy()
        linked = csr_array(links, (table.n_states, table.n_states), copy=True)
        place[csgraph.reverse_cuthill_mckee(linked)] = place.copy()
    for entries in (slice(None, None, 997), slice(None)):  # a sample rules most tables out
        steps = place[table.next_state[entries]] - place[table.state[entries]]
        offsets = steps * ~table.terminated[entries]
        if np.abs(offsets).max() > WIDEST:
            return None
    return Banded(table, gamma, place, offsets)
