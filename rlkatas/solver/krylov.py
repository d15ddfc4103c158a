"""Speed up a policy's sweeps with a Krylov method: BiCGSTAB (van der Vorst, 1992)."""

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.solver.gauss_seidel import GaussSeidel
from rlkatas.solver.jacobi import Jacobi
from rlkatas.solver.sizes import uses_numba
from rlkatas.tables.table import Table

Sweeps = GaussSeidel | Jacobi


def sweeps_for(table: Table, gamma: float) -> Sweeps:
    return (GaussSeidel if uses_numba(table) else Jacobi)(
        table, float(gamma), table.expected_reward
    )


def correction(sweeps: Sweeps, change: Floats, size: Floats, factor: float, most: int) -> Floats:
    """What endless sweeps would add to values that one sweep moves by `change`.

    It stops once that change, in units of each value's `size`, has shrunk by `factor`, or after
    `most` iterations. It gives the best that it has seen, which may be 0.
    """
    nothing, unit = np.zeros_like(change), 1 / size

    def times(vector: Floats) -> Floats:
        swept = vector * size
        sweeps.sweep(swept, 1, nothing)
        swept *= unit
        return np.subtract(vector, swept, out=swept)

    with np.errstate(all="ignore"):  # a breakdown gives NaN, which is never the best
        residual = shadow = direction = change * unit
        found = best = nothing
        least = overlap = _dot(residual, residual)
        enough = least * factor**2
        for _ in range(most):
            image = times(direction)
            step = overlap / _dot(shadow, image)
            half = residual - step * image
            half_image = times(half)
            damping = _dot(half_image, half) / (_dot(half_image, half_image) or 1.0)
            found, residual = found + step * direction + damping * half, half - damping * half_image
            if (norm := _dot(residual, residual)) < least:
                best, least = found, norm
            if not enough < norm < np.inf:
                break
            before, overlap = overlap, _dot(shadow, residual)
            direction = residual + overlap / before * step / damping * (direction - damping * image)
        return best * size


def _dot(one: Floats, other: Floats) -> np.float64:
    """BLAS would round differently for each number of threads."""
    total: np.float64 = np.einsum("i,i", one, other)
    return total
