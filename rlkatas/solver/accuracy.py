"""How accurate the iterative methods must be."""

import math

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.tables.table import Table

ACCURACY = 2e-10  # of each value's size; a fifth of the verdict's tolerance
FINEST = 2e-15  # a relative change that rounding alone can cause
TINY = 1e-290  # smaller values count as 0


def cushion(table: Table, at_starts: Floats) -> float:
    """What to add to a value's magnitude to get its size.

    If the rewards have one sign, even a tiny value must keep its digits. If they have both, a value
    near 0 is a difference of larger terms.
    """
    lowest, highest = table.mean_reward_range
    if lowest >= 0 or highest <= 0:
        return TINY
    return min(highest, -lowest) + float((table.start_probability * np.abs(at_starts)).sum())


def digits(error: float, wanted: float) -> tuple[int, int]:
    """The digits that are found and those that are wanted, for a progress bar."""
    total = round(-math.log10(max(wanted, FINEST)))
    return (min(total, round(-math.log10(error))) if 0 < error < 1 else 0), total
