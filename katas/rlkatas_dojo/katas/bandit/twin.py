from collections.abc import Callable

import numpy as np

from rlkatas import Floats


def update(estimates: list[float], counts: list[int], arm: int, reward: float) -> None:
    total = estimates[arm] * counts[arm] + reward
    counts[arm] = counts[arm] + 1
    estimates[arm] = total / counts[arm]


def choose(estimates: list[float], epsilon: float, rng: np.random.Generator) -> int:
    best = np.array(estimates) == max(estimates)
    return int(rng.choice(len(best), p=epsilon / len(best) + (1 - epsilon) * best / best.sum()))


def play(
    pull: Callable[[int], float],
    n_arms: int,
    n_pulls: int,
    epsilon: float,
    rng: np.random.Generator,
) -> Floats:
    totals, pulls = np.zeros(n_arms), np.zeros(n_arms)
    while pulls.sum() < n_pulls:
        arm = choose(list(totals / np.maximum(pulls, 1)), epsilon, rng)
        totals[arm] += pull(arm)
        pulls[arm] += 1
    return totals / np.maximum(pulls, 1)


def choose_ucb(estimates: list[float], counts: list[int], c: float) -> int:
    def score(arm: int) -> float:
        if not counts[arm]:
            return np.inf
        return float(estimates[arm] + c * (np.log(sum(counts)) / counts[arm]) ** 0.5)

    return sorted(range(len(counts)), key=score).pop()
