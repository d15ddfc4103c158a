from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rlkatas import Simulator

Table = NDArray[np.float64]


def make_table(n_states: int, n_actions: int) -> Table:
    """A value of zero for every state and action."""
    return np.zeros((n_states, n_actions))


def sarsa_episode(
    env: Simulator, q: Table, choose: Callable[[int], int], alpha: float, gamma: float
) -> float:
    """Play one episode, learning from each step. Give its total reward."""
    state, total = env.reset(), 0.0
    action = choose(state)
    while True:
        next_state, reward, terminated, truncated = env.step(action)
        next_action = choose(next_state)
        future = 0.0 if terminated else q[next_state, next_action]
        q[state, action] += alpha * (reward + gamma * future - q[state, action])
        total += reward
        if terminated or truncated:
            return total
        state, action = next_state, next_action
