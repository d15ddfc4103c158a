import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def n_step_return(rewards: list[float], total: float, gamma: float) -> float:
    for reward in reversed(rewards):
        total = reward + gamma * total
    return total


def n_step_target(
    v: Floats, path: list[int], paid: list[float], over: bool, t: int, n: int, gamma: float
) -> float:
    if t == len(paid) and over:
        return 0.0
    if t == len(paid) or n == 0:
        return float(v[path[t]])
    return paid[t] + gamma * n_step_target(v, path, paid, over, t + 1, n - 1, gamma)


def learn_episode(
    v: Floats, path: list[int], paid: list[float], over: bool, n: int, alpha: float, gamma: float
) -> None:
    for t, s in enumerate(path[:-1]):
        v[s] = (1 - alpha) * v[s] + alpha * n_step_target(v, path, paid, over, t, n, gamma)
