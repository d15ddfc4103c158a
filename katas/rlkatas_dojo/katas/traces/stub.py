import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def td_error(
    values: Floats, state: int, reward: float, next_state: int, terminated: bool, gamma: float
) -> float:
    """How much better the step went than `values` expected."""
    raise NotImplementedError


def mark(traces: Floats, state: int, lam: float, gamma: float, replacing: bool) -> None:
    """Fade every trace and then mark this state, in place."""
    raise NotImplementedError


def learn_episode(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    lam: float,
    alpha: float,
    gamma: float,
    replacing: bool,
) -> None:
    """Run TD(lambda) over one episode, changing `values` in place."""
    raise NotImplementedError
