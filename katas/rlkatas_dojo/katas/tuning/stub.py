from collections.abc import Callable

Setting = tuple[float, float, float]  # alpha, gamma, epsilon
Trial = Callable[[Setting, int], float]  # trial(setting, seed) gives a score


def grid(alphas: list[float], gammas: list[float], epsilons: list[float]) -> list[Setting]:
    """Every combination."""
    raise NotImplementedError


def run_seeds(seed: int, runs: int) -> list[int]:
    """A different seed for each run, all fixed by `seed`."""
    raise NotImplementedError


def tune(trial: Trial, settings: list[Setting], runs: int, seed: int, jobs: int) -> Setting:
    """The setting with the highest mean score."""
    raise NotImplementedError
