import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def td_error(v: Floats, s: int, r: float, s2: int, over: bool, gamma: float) -> float:
    return float(r - v[s] + (not over) * gamma * v[s2])


def mark(z: Floats, s: int, lam: float, gamma: float, replacing: bool) -> None:
    if replacing:
        z[s] = 0
    z[:] = [lam * gamma * trace + (other == s) for other, trace in enumerate(z)]


def learn_episode(
    v: Floats,
    path: list[int],
    paid: list[float],
    over: bool,
    lam: float,
    alpha: float,
    gamma: float,
    replacing: bool,
) -> None:
    # No traces: look back along the path instead.
    for now, r in enumerate(paid, start=1):
        delta = td_error(v, path[now - 1], r, path[now], over and not paid[now:], gamma)
        recent = path[:now][::-1]
        for age, s in enumerate(recent):
            if not replacing or recent.index(s) == age:
                v[s] += alpha * delta * (gamma * lam) ** age
