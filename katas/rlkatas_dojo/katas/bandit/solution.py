import math
from collections.abc import Callable

import numpy as np


def update(estimates: list[float], counts: list[int], arm: int, reward: float) -> None:
    """Count one pull, and keep estimates[arm] the mean of that arm's rewards. Work in place."""
    counts[arm] += 1
    estimates[arm] += (reward - estimates[arm]) / counts[arm]


def choose(estimates: list[float], epsilon: float, rng: np.random.Generator) -> int:
    """Any arm with the probability epsilon, and otherwise one with the highest estimate."""
    if rng.random() < epsilon:
        return int(rng.integers(len(estimates)))
    return estimates.index(max(estimates))


def play(
    pull: Callable[[int], float],
    n_arms: int,
    n_pulls: int,
    epsilon: float,
    rng: np.random.Generator,
) -> list[float]:
    """The estimates after n_pulls epsilon-greedy pulls."""
    estimates, counts = [0.0] * n_arms, [0] * n_arms
    for _ in range(n_pulls):
        arm = choose(estimates, epsilon, rng)
        update(estimates, counts, arm, pull(arm))
    return estimates


def choose_ucb(estimates: list[float], counts: list[int], c: float) -> int:
    """An arm that was never pulled, or else one with the highest upper confidence bound."""
    if 0 in counts:
        return counts.index(0)
    t = sum(counts)
    scores = [
        estimate + c * math.sqrt(math.log(t) / count)
        for estimate, count in zip(estimates, counts, strict=True)
    ]
    return scores.index(max(scores))
