import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def softmax(row: Floats) -> list[float]:
    total = np.logaddexp.reduce(row)
    return [float(np.exp(preference - total)) for preference in row]


def returns_to_go(paid: list[float], gamma: float) -> list[float]:
    return [sum(r * gamma**k for k, r in enumerate(paid[t:])) for t in range(len(paid))]


def log_gradient(row: Floats, taken: int) -> list[float]:
    return [(a == taken) - chance for a, chance in enumerate(softmax(row))]


def reinforce(
    theta: Floats,
    path: list[int],
    taken: list[int],
    paid: list[float],
    usual: Floats,
    alpha: float,
    gamma: float,
) -> None:
    change = np.zeros_like(theta)
    for s, a, g in zip(path, taken, returns_to_go(paid, gamma), strict=True):
        for b, slope in enumerate(log_gradient(theta[s], a)):
            change[s, b] += alpha * slope * (g - usual[s])
        alpha *= gamma
    theta += change
