"""Notice code that draws from the global random generators."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def watching_global_randomness() -> Iterator[list[str]]:
    """A list that, after the block, names the global generators that were used in it."""
    used: list[str] = []
    before = _states()
    yield used
    used += [name for name, state in _states().items() if state != before[name]]


def _states() -> dict[str, object]:
    numpy_state = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
    return {
        "the random module": random.getstate(),
        "numpy.random": (numpy_state["key"].tobytes(), numpy_state["pos"]),
    }
