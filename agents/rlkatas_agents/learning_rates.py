"""The learning rate, or step size, alpha."""

import numpy as np

from rlkatas_agents import defaults


class ConstantRate:
    """Recent targets always count most, so the values keep some of their noise."""

    half_life: float | None = None

    def __init__(self, alpha: float) -> None:
        self.alpha = alpha

    def step(self, state: int, action: int) -> float:
        """Alpha for this value's next update."""
        return self.alpha

    def settings(self) -> dict[str, float | None]:
        return {"alpha": self.alpha, "alpha_half_life": self.half_life}


class FallingRate(ConstantRate):
    """Falls as 1 / n in each value's updates, which averages the noise away.

    With alpha 1 and a half-life of 1, each value is the sample average of its targets.
    """

    half_life: float

    def __init__(self, alpha: float, half_life: float, shape: tuple[int, ...]) -> None:
        self.alpha, self.half_life, self.updates = alpha, half_life, np.zeros(shape)

    def step(self, state: int, action: int) -> float:
        updates: float = self.updates[state][action]
        self.updates[state][action] = updates + 1
        return self.alpha * self.half_life / (self.half_life + updates)


def rate_for(
    alpha: float | None, half_life: float | None, usual: float | None, shape: tuple[int, ...]
) -> ConstantRate:
    """Alpha is constant if it is given alone. With neither given, it has the usual half-life."""
    half_life = half_life or (usual if alpha is None else None)
    alpha = float(alpha or defaults.ALPHA)
    return FallingRate(alpha, float(half_life), shape) if half_life else ConstantRate(alpha)
