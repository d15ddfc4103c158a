import numpy as np

from rlkatas import Flags, Floats  # numpy arrays of bools and of floats


def greedy(values: Floats, rng: np.random.Generator) -> int:
    """The action with the highest value. Tied actions are equally likely."""
    raise NotImplementedError


def epsilon_greedy(values: Floats, epsilon: float, rng: np.random.Generator) -> int:
    """Any action with probability epsilon, and otherwise a greedy one."""
    raise NotImplementedError


def masked_greedy(values: Floats, allowed: Flags, rng: np.random.Generator) -> int:
    """The best of the allowed actions."""
    raise NotImplementedError
