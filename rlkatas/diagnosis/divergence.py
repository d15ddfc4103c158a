"""Find out whether an agent's numbers have run away."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, Task

DEEPEST = 4  # containers and helper objects inside each other
FAR_BEYOND = 1e6


class Extremes(NamedTuple):
    """What an attribute holds. Agents may use NaN and infinity on purpose, from the start."""

    nans: int
    infinities: int
    largest: float


def extremes(agent: Agent) -> dict[str, Extremes]:
    """For each attribute that holds floats in arrays or containers."""
    found = {}
    for name, value in vars(agent).items():
        if not isinstance(value, float) and (parts := list(_floats(value, DEEPEST))):
            numbers = np.concatenate(parts)
            largest = float(np.abs(numbers).max(where=np.isfinite(numbers), initial=0.0))
            # Minus infinity is a common marker, and so is any infinity in a row made on demand.
            overflows = (numbers == np.inf).sum() if isinstance(value, np.ndarray) else 0
            found[name] = Extremes(int(np.isnan(numbers).sum()), int(overflows), largest)
    return found


def diverged(agent: Agent, as_built: Agent, table: Table, steps: int) -> str | None:
    """The sign that it has, in words: NaN, or a number that no sum of rewards could give."""
    task, before = table.task(), extremes(as_built)
    # Counts, and sums of squared returns, are as large as honest numbers get.
    total = steps * max(1.0, task.max_reward, -task.min_reward)
    plausible = FAR_BEYOND * total * total
    for name, now in extremes(agent).items():
        was = before.get(name, Extremes(0, 0, 0.0))
        if now.nans > was.nans:
            return f"self.{name} holds NaN"
        if now.infinities > was.infinities:
            return f"self.{name} has grown to infinity"
        if now.largest > max(plausible, FAR_BEYOND * was.largest):
            return f"self.{name} has grown to {now.largest:.3g}"
    return None


def _floats(value: Any, depth: int) -> Iterator[Floats]:
    if isinstance(value, float | np.floating | np.ndarray):
        if np.asarray(value).dtype.kind == "f":
            yield np.ravel(value)
    elif depth and not isinstance(value, Task | Table | type):
        inside = (
            value if isinstance(value, Mapping | list | tuple) else getattr(value, "__dict__", ())
        )
        for item in inside.values() if isinstance(inside, Mapping) else inside:
            yield from _floats(item, depth - 1)
