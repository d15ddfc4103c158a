from collections.abc import Callable

import numpy as np

from rlkatas import Simulator


def random_action(n_actions: int, rng: np.random.Generator) -> int:
    return int(rng.random() * n_actions)


def run_episode(env: Simulator, choose: Callable[[int], int]) -> list[float]:
    steps = [env.step(choose(env.reset()))]
    while not any(steps[-1][2:]):
        steps.append(env.step(choose(steps[-1].state)))
    return [len(steps), sum(step.reward for step in steps)]


def random_baseline(env: Simulator, episodes: int, seed: int) -> np.float64:
    returns = np.zeros(episodes)
    for episode, rng in enumerate(np.random.default_rng(seed).spawn(episodes)):
        env.reset(seed=seed * 1000 + episode)
        over = False
        while not over:
            step = env.step(random_action(env.n_actions, rng))
            returns[episode] += step.reward
            over = step.terminated or step.truncated
    return np.float64(returns.mean())
