import numpy as np

from rlkatas import Floats, Ints

Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]


def action_value(outcomes: Outcomes, values: Floats, gamma: float) -> float:
    total = 0.0
    for chance, next_state, reward, terminated in outcomes:
        total += chance * reward + chance * gamma * values[next_state] * (not terminated)
    return total


def q_table(table: Table, values: Floats, gamma: float) -> Floats:
    return np.array([[action_value(each, values, gamma) for each in row] for row in table])


def value_iteration(table: Table, gamma: float, tolerance: float) -> Floats:
    old, new = np.ones(len(table)), np.zeros(len(table))
    while np.abs(new - old).max() >= tolerance:
        old, new = new, q_table(table, new, gamma).max(axis=1)
    return new


def best_actions(table: Table, values: Floats, gamma: float) -> Ints:
    return np.asarray(len(table[0]) - 1 - q_table(table, values, gamma)[:, ::-1].argmax(axis=1))
