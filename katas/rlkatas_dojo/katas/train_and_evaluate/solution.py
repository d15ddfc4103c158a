from typing import Any

import numpy as np
from numpy.typing import NDArray

Env = Any  # anything with Gymnasium's interface
QTable = NDArray[np.float64]  # q[state, action]


def make_table(env: Env) -> QTable:
    """Zeros, states x actions."""
    return np.zeros((env.observation_space.n, env.action_space.n))


def choose(env: Env, q: QTable, state: int, epsilon: float, rng: np.random.Generator) -> int:
    """Any action with the probability epsilon, and otherwise one of the best, at random."""
    if rng.random() < epsilon:
        return int(env.action_space.sample())
    return int(rng.choice(np.flatnonzero(q[state] == q[state].max())))


def train(
    env: Env, episodes: int, alpha: float, gamma: float, epsilon: float, rng: np.random.Generator
) -> QTable:
    """A new table, after this many episodes of Q-learning."""
    q = make_table(env)
    for _ in range(episodes):
        state, _ = env.reset()
        over = False
        while not over:
            action = choose(env, q, state, epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            future = 0.0 if terminated else q[next_state].max()
            q[state, action] += alpha * (reward + gamma * future - q[state, action])
            state, over = next_state, terminated or truncated
    return q


def evaluate(env: Env, q: QTable, episodes: int) -> float:
    """The mean total reward of this many greedy episodes."""
    total = 0.0
    for _ in range(episodes):
        state, _ = env.reset()
        over = False
        while not over:
            state, reward, terminated, truncated, _ = env.step(int(q[state].argmax()))
            total += reward
            over = terminated or truncated
    return total / episodes
