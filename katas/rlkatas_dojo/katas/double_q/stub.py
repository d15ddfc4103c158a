import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def double_value(chooser: Floats, judge: Floats) -> float:
    """What `judge` thinks of the action that `chooser` likes best."""
    raise NotImplementedError


def double_update(
    q: Floats,
    other: Floats,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> None:
    """Teach `q` one step, in place, with a second opinion from `other`."""
    raise NotImplementedError


def learn(
    q1: Floats,
    q2: Floats,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> None:
    """Teach one step to one of the tables, chosen by a fair coin."""
    raise NotImplementedError


def action_values(q1: Floats, q2: Floats, state: int) -> Floats:
    """The mean of the two tables' rows for this state."""
    raise NotImplementedError
