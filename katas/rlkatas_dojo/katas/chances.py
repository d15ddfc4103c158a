"""Judge random choices by how often each comes up, whatever draws the code makes."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rlkatas_dojo import Code, Pitfall, Wrong, whole

DRAWS = 1200
SIGMAS = 5  # a right answer is this far off less than once in a million


def tally(
    code: Code, choose: Callable[[Any], object], draws: int = DRAWS, unseeded: Pitfall | None = None
) -> Counter[int]:
    """How often `choose(rng)` gives each action. `unseeded` is blamed if a seed does not fix it."""
    first, again = (
        [whole(choose(rng), "The chosen action (its number, not its value)") for _ in range(count)]
        for rng, count in ((np.random.default_rng(0), draws), (np.random.default_rng(0), 30))
    )
    if first[:30] != again[: len(first)]:
        raise Wrong(
            f"{code.last_call} chooses differently from the same seed. Draw from rng alone.",
            unseeded,
        )
    return Counter(first)


def fits(counts: Counter[int], shares: Sequence[float]) -> bool:
    """Whether these counts could have come from these probabilities."""
    total = counts.total()
    return set(counts) <= set(range(len(shares))) and all(
        abs(counts[action] - total * share)
        <= SIGMAS * math.sqrt(total * share * (1 - share)) + 1e-9
        for action, share in enumerate(shares)
    )


def expect_shares(
    situation: str, counts: Counter[int], shares: Sequence[float], pitfall: Pitfall | None = None
) -> None:
    """Raise Wrong unless they fit."""
    if not fits(counts, shares):
        wanted = dict(enumerate(shares))
        rows = [
            f"  {action:>6}  {wanted.get(action, 0):>8.0%}  {counts[action] / counts.total():>5.0%}"
            for action in sorted({*wanted, *counts})[:12]
        ]
        heading = f"{situation}, over {counts.total():,} tries\n  action  expected  found"
        raise Wrong("\n".join([heading, *rows]), pitfall)
