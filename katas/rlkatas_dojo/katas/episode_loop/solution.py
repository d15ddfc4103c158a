from collections.abc import Callable

import numpy as np

from rlkatas import Simulator


def random_action(n_actions: int, rng: np.random.Generator) -> int:
    """Any action, each as likely as the others."""
    return int(rng.integers(n_actions))


def run_episode(env: Simulator, choose: Callable[[int], int]) -> tuple[int, float]:
    """The number of steps and the total reward of one episode."""
    state, steps, total = env.reset(), 0, 0.0
    while True:
        state, reward, terminated, truncated = env.step(choose(state))
        steps, total = steps + 1, total + reward
        if terminated or truncated:
            return steps, total


def random_baseline(env: Simulator, episodes: int, seed: int) -> float:
    """The mean return of a random driver."""
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)  # once: each later reset goes on from there
    returns = []
    for _ in range(episodes):
        returns.append(run_episode(env, lambda state: random_action(env.n_actions, rng))[1])
    return sum(returns) / episodes
