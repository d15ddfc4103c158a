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
    raise NotImplementedError
