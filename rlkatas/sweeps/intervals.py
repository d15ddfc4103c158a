"""Student's 95% interval for a mean. Importing scipy for it would cost more than a short sweep."""

import math
from functools import cache

import numpy as np


@cache
def margin(n: int) -> float:
    """Half the interval's width for a mean of n, in standard deviations of the sample."""
    if n < 2:
        return 0.0
    # With t = sqrt(n - 1) x tan(angle), the angle's density is cos(angle)^(n - 2).
    angles = np.linspace(0, min(math.pi / 2, 12 / math.sqrt(n)), 20_001)
    density = np.cos(angles) ** (n - 2)
    share = np.append(0, (density[1:] + density[:-1]).cumsum())
    return math.tan(np.interp(0.95 * share[-1], share, angles))
