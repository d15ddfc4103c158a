from collections.abc import Callable
from itertools import product

import numpy as np
from joblib import Parallel, delayed

Setting = tuple[float, float, float]  # alpha, gamma, epsilon
Trial = Callable[[Setting, int], float]  # trial(setting, seed) gives a score


def grid(alphas: list[float], gammas: list[float], epsilons: list[float]) -> list[Setting]:
    """Every combination."""
    return list(product(alphas, gammas, epsilons))


def run_seeds(seed: int, runs: int) -> list[int]:
    """A different seed for each run, all fixed by `seed`."""
    return [seed * runs + run for run in range(runs)]


def tune(trial: Trial, settings: list[Setting], runs: int, seed: int, jobs: int) -> Setting:
    """The setting with the highest mean score."""
    calls = [delayed(trial)(setting, s) for setting in settings for s in run_seeds(seed, runs)]
    scores = np.reshape(Parallel(n_jobs=jobs)(calls), (len(settings), runs))
    return settings[int(scores.mean(axis=1).argmax())]
