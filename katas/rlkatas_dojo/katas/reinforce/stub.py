import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def softmax(preferences: Floats) -> Floats:
    """The probability of each action."""
    raise NotImplementedError


def returns_to_go(rewards: list[float], gamma: float) -> Floats:
    """For each step, the discounted reward from that step on."""
    raise NotImplementedError


def log_gradient(preferences: Floats, action: int) -> Floats:
    """How the log of this action's probability grows with each preference."""
    raise NotImplementedError


def reinforce(
    theta: Floats,
    states: list[int],
    actions: list[int],
    rewards: list[float],
    baseline: Floats,
    alpha: float,
    gamma: float,
) -> None:
    """Learn from one episode, changing `theta` in place."""
    raise NotImplementedError
