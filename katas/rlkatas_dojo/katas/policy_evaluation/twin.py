import numpy as np

from rlkatas import Floats

Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated


def action_value(outcomes: Outcomes, values: Floats, gamma: float) -> float:
    total = 0.0
    for chance, after, reward, terminated in outcomes:
        total += chance * reward
        if not terminated:
            total += chance * gamma * values[after]
    return total


def state_value(
    actions: list[Outcomes], chances: list[float], values: Floats, gamma: float
) -> float:
    return float(np.dot(chances, [action_value(each, values, gamma) for each in actions]))


def evaluate(
    table: list[list[Outcomes]], policy: list[list[float]], gamma: float, tolerance: float
) -> Floats:
    def sweep(values: Floats) -> Floats:
        return np.array([state_value(table[s], row, values, gamma) for s, row in enumerate(policy)])

    old = np.zeros(len(table))
    while np.abs((new := sweep(old)) - old).max() >= tolerance:
        old = new
    return new
