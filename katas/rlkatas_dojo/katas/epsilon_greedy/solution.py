import numpy as np

from rlkatas import Flags, Floats  # numpy arrays of bools and of floats


def greedy(values: Floats, rng: np.random.Generator) -> int:
    """The action with the highest value. Tied actions are equally likely."""
    best = np.flatnonzero(values == values.max())
    return int(rng.choice(best))


def epsilon_greedy(values: Floats, epsilon: float, rng: np.random.Generator) -> int:
    """Any action with probability epsilon, and otherwise a greedy one."""
    if rng.random() < epsilon:
        return int(rng.integers(len(values)))
    return greedy(values, rng)


def masked_greedy(values: Floats, allowed: Flags, rng: np.random.Generator) -> int:
    """The best of the allowed actions."""
    return greedy(np.where(allowed, values, -np.inf), rng)
