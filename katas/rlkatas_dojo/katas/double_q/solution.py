import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def double_value(chooser: Floats, judge: Floats) -> float:
    """What `judge` thinks of the action that `chooser` likes best."""
    return float(judge[chooser.argmax()])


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
    future = 0.0 if terminated else double_value(q[next_state], other[next_state])
    q[state, action] += alpha * (reward + gamma * future - q[state, action])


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
    q, other = (q1, q2) if rng.random() < 0.5 else (q2, q1)
    double_update(q, other, state, action, reward, next_state, terminated, alpha, gamma)


def action_values(q1: Floats, q2: Floats, state: int) -> Floats:
    """The mean of the two tables' rows for this state."""
    mean: Floats = (q1[state] + q2[state]) / 2
    return mean
