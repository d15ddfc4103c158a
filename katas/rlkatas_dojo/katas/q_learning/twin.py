import numpy as np
from numpy.typing import NDArray


def update(
    q: NDArray[np.float64],
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> None:
    """Move q[state, action] toward what this step suggests. Change q in place."""
    if not terminated:
        reward += gamma * max(q[next_state])
    q[state][action] = (1 - alpha) * q[state][action] + alpha * reward
