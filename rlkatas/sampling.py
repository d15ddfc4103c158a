"""Turn one uniform random number into a weighted choice."""

from collections.abc import Sequence

from rlkatas.arrays import Floats


def pick(weights: Floats | Sequence[float], first: int, last: int, draw: float) -> int:
    """The index from `first` to `last` on which the draw lands. Best for a few choices."""
    while first < last and draw >= weights[first]:
        draw -= weights[first]
        first += 1
    return first


def bisect(cumulative: Floats, draw: float) -> int:
    """The first index whose running total is above the draw. Best for many choices."""
    low, left = 0, len(cumulative)
    while left > 1:
        half = left // 2
        low += half * (cumulative[low + half - 1] <= draw)  # no branch for the CPU to mispredict
        left -= half
    return low
