"""Call `gymnasium.make` so that whatever a constructor draws at random follows from a seed."""

import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np

from rlkatas import RlkatasError


def make(gym_id: str, settings: dict[str, Any], seed: int) -> tuple[Any, bool]:
    """The environment, and whether it drew random numbers while it was built."""
    try:
        import gymnasium
    except ImportError as error:
        raise RlkatasError("gym:ID needs Gymnasium. Add the `gym` extra of rlkatas.") from error
    settings = {"disable_env_checker": True} | settings
    try:
        with warnings.catch_warnings(action="ignore"), _seeded(seed) as has_drawn:
            return gymnasium.make(gym_id, **settings), has_drawn()
    except (gymnasium.error.Error, TypeError, ImportError) as error:
        cause = str(error).partition(" was raised from")[0]
        raise RlkatasError(f"Gymnasium cannot make {gym_id}: {cause}") from error


@contextmanager
def _seeded(seed: int) -> Iterator[Callable[[], bool]]:
    """`gymnasium.make` takes no seed, so every usual source of randomness is seeded for a while."""
    legacy: Any = np.random  # its global generator, which home-made environments often use
    before = random.getstate(), legacy.get_state()
    random.seed(seed)
    legacy.seed(seed % 2**32)

    def position() -> object:
        _, key, index, *_ = legacy.get_state()
        return random.getstate(), key.tobytes(), index

    start = position()
    try:
        # A numpy generator that is given no seed asks `randbits` for one.
        with patch("numpy.random.bit_generator.randbits", random.getrandbits):
            yield lambda: position() != start
    finally:
        random.setstate(before[0])
        legacy.set_state(before[1])
