from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rlkatas import Simulator

Table = NDArray[np.float64]


def make_table(n_states: int, n_actions: int) -> Table:
    """A value of zero for every state and action."""
    raise NotImplementedError


def sarsa_episode(
    env: Simulator, q: Table, choose: Callable[[int], int], alpha: float, gamma: float
) -> float:
    """Play one episode, learning from each step. Give its total reward."""
    raise NotImplementedError
