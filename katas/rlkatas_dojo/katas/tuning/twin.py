import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

Setting = tuple[float, float, float]  # alpha, gamma, epsilon
Trial = Callable[[Setting, int], float]  # trial(setting, seed) gives a score


def grid(alphas: list[float], gammas: list[float], epsilons: list[float]) -> list[list[float]]:
    return [[a, g, e] for e in epsilons for g in gammas for a in alphas]


def run_seeds(seed: int, runs: int) -> list[int]:
    return random.Random(seed).sample(range(2**31), runs)


def tune(trial: Trial, settings: list[Setting], runs: int, seed: int, jobs: int) -> Setting:
    with ThreadPoolExecutor(jobs) as pool:
        pending = {s: [pool.submit(trial, s, n) for n in run_seeds(seed, runs)] for s in settings}
    return max(settings, key=lambda setting: sum(job.result() for job in pending[setting]))
