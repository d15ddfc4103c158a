from typing import Any

import numpy as np
from numpy.typing import NDArray

Env = Any  # anything with Gymnasium's interface
QTable = NDArray[np.float64]  # q[state, action]


def make_table(env: Env) -> QTable:
    """Zeros, states x actions."""
    raise NotImplementedError


def choose(env: Env, q: QTable, state: int, epsilon: float, rng: np.random.Generator) -> int:
    """Any action with the probability epsilon, and otherwise one of the best, at random."""
    raise NotImplementedError


def train(
    env: Env, episodes: int, alpha: float, gamma: float, epsilon: float, rng: np.random.Generator
) -> QTable:
    """A new table, after this many episodes of Q-learning."""
    raise NotImplementedError


def evaluate(env: Env, q: QTable, episodes: int) -> float:
    """The mean total reward of this many greedy episodes."""
    raise NotImplementedError
