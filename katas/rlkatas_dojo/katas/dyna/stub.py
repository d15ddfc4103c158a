import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Model = dict[tuple[int, int], tuple[float, int, bool]]


def update(
    q: Table,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> None:
    """Q-learning's update, for a real step or a remembered one."""
    raise NotImplementedError


def remember(
    model: Model, state: int, action: int, reward: float, next_state: int, terminated: bool
) -> None:
    """Note what this action did in this state."""
    raise NotImplementedError


def plan(
    q: Table, model: Model, steps: int, alpha: float, gamma: float, rng: np.random.Generator
) -> None:
    """Learn from `steps` memories, each drawn at random."""
    raise NotImplementedError


def dyna_step(
    q: Table,
    model: Model,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    steps: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> None:
    """All that Dyna-Q does after one real step."""
    raise NotImplementedError
