import numpy as np

from rlkatas import Floats, Ints

Table = list[list[list[tuple[float, int, float, bool]]]]


def matrices(table: Table) -> tuple[Floats, Floats]:
    rewards = np.zeros((len(table), len(table[0])))
    moves = np.zeros((*rewards.shape, len(table)))
    for state, action in np.ndindex(rewards.shape):
        for chance, after, reward, terminated in table[state][action]:
            rewards[state, action] += chance * reward
            moves[state, action, after] += chance * (not terminated)
    return moves, rewards


def evaluate(table: Table, policy: Ints, gamma: float) -> Floats:
    moves, rewards = (matrix[range(len(table)), policy] for matrix in matrices(table))
    return np.asarray(np.linalg.solve(np.eye(len(table)) - gamma * moves, rewards), dtype=float)


def improve(table: Table, policy: Ints, values: Floats, gamma: float) -> Ints:
    moves, rewards = matrices(table)
    q = rewards + gamma * moves @ values
    last_best = q.shape[1] - 1 - np.fliplr(q).argmax(axis=1)
    return np.where(q.max(axis=1) - q[range(len(q)), policy] <= 1e-6, policy, last_best)


def policy_iteration(table: Table, policy: Ints, gamma: float) -> list[Ints]:
    better = improve(table, policy, evaluate(table, policy, gamma), gamma)
    rest = [] if np.array_equal(better, policy) else policy_iteration(table, better, gamma)
    return [np.array(policy), *rest]
