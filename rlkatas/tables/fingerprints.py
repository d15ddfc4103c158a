"""A digest of a table's numbers that ignores their rounding errors, so 1 - 0.9 counts as 0.1."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlkatas.base.arrays import Floats

DECIMALS = 12
USUAL = 1e-5, 1e3  # numbers outside this range keep 12 digits, and not 12 decimals


def digest(
    sizes: str, wholes: Iterable[NDArray[Any]], reals: Iterable[Floats], is_relative: bool
) -> str:
    """Saved agents of format 1 round every number to 12 decimals: not `is_relative`."""
    found = hashlib.sha256(sizes.encode())
    for whole in wholes:
        found.update(whole.astype("<i4").data)
    for real in reals:
        with np.errstate(over="ignore"):
            rounded = real.round(DECIMALS) + 0.0
        if is_relative:
            size = np.abs(real)
            unusual = (size > USUAL[1]) | ((size < USUAL[0]) & (size > 0))
            distinct, places = np.unique(real[unusual], return_inverse=True)
            rounded[unusual] = np.array([float(f"{x:.{DECIMALS}g}") for x in distinct])[places]
        found.update(rounded.astype("<f8").data)
    return found.hexdigest()[:16]
