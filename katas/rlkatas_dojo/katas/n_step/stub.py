import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def n_step_return(rewards: list[float], last_value: float, gamma: float) -> float:
    """The discounted sum of the rewards, and of the value that follows them."""
    raise NotImplementedError


def n_step_target(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    t: int,
    n: int,
    gamma: float,
) -> float:
    """The n-step return of step `t` of this episode."""
    raise NotImplementedError


def learn_episode(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    n: int,
    alpha: float,
    gamma: float,
) -> None:
    """Move the value of each state that was left towards its target, in place."""
    raise NotImplementedError
