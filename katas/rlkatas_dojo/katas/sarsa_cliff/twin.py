from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rlkatas import Simulator

Table = NDArray[np.float64]


def make_table(n_states: int, n_actions: int) -> Table:
    return np.array([[0.0] * n_actions] * n_states)


def sarsa_episode(
    env: Simulator, q: Table, choose: Callable[[int], int], alpha: float, gamma: float
) -> float:
    first = env.reset()
    pair, rewards, over = (first, choose(first)), [], False
    while not over:
        step, before = env.step(pair[1]), pair
        rewards.append(target := step.reward)
        if not step.terminated:
            pair = step.state, choose(step.state)
            target += gamma * q[pair]
        q[before] = (1 - alpha) * q[before] + alpha * target
        over = step.terminated or step.truncated
    return sum(rewards)
