import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def double_value(chooser: Floats, judge: Floats) -> float:
    return float(max(zip(chooser, judge, strict=True))[1])


def double_update(
    q: Floats,
    other: Floats,
    s: int,
    a: int,
    target: float,
    s2: int,
    over: bool,
    alpha: float,
    gamma: float,
) -> None:
    if not over:
        target += gamma * double_value(q[s2], other[s2])
    q[s][a] = (1 - alpha) * q[s][a] + alpha * target


def learn(
    q1: Floats,
    q2: Floats,
    s: int,
    a: int,
    r: float,
    s2: int,
    over: bool,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> None:
    first, second = ([q1, q2][side] for side in rng.permutation(2))
    double_update(first, second, s, a, r, s2, over, alpha, gamma)


def action_values(q1: Floats, q2: Floats, s: int) -> list[float]:
    return [0.5 * one + 0.5 * two for one, two in zip(q1[s], q2[s], strict=True)]
