import numpy as np

from rlkatas import Flags, Floats  # numpy arrays of bools and of floats


def greedy(values: Floats, rng: np.random.Generator) -> int:
    return max(range(len(values)), key=lambda action: (values[action], rng.random()))


def epsilon_greedy(values: Floats, epsilon: float, rng: np.random.Generator) -> int:
    best, any_action = greedy(values, rng), int(rng.random() * len(values))
    return best if rng.random() >= epsilon else any_action


def masked_greedy(values: Floats, allowed: Flags, rng: np.random.Generator) -> np.intp:
    action: np.intp = np.flatnonzero(allowed)[greedy(values[allowed], rng)]
    return action
