from collections.abc import Callable

import numpy as np


def update(estimates: list[float], counts: list[int], arm: int, reward: float) -> None:
    """Count one pull, and keep estimates[arm] the mean of that arm's rewards. Work in place."""
    raise NotImplementedError


def choose(estimates: list[float], epsilon: float, rng: np.random.Generator) -> int:
    """Any arm with the probability epsilon, and otherwise one with the highest estimate."""
    raise NotImplementedError


def play(
    pull: Callable[[int], float],
    n_arms: int,
    n_pulls: int,
    epsilon: float,
    rng: np.random.Generator,
) -> list[float]:
    """The estimates after n_pulls epsilon-greedy pulls."""
    raise NotImplementedError


def choose_ucb(estimates: list[float], counts: list[int], c: float) -> int:
    """An arm that was never pulled, or else one with the highest upper confidence bound."""
    raise NotImplementedError
