from collections.abc import Callable

import numpy as np

from rlkatas import Simulator


def random_action(n_actions: int, rng: np.random.Generator) -> int:
    """Any action, each as likely as the others."""
    raise NotImplementedError


def run_episode(env: Simulator, choose: Callable[[int], int]) -> tuple[int, float]:
    """The number of steps and the total reward of one episode."""
    raise NotImplementedError


def random_baseline(env: Simulator, episodes: int, seed: int) -> float:
    """The mean return of a random driver."""
    raise NotImplementedError
