from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rlkatas import Floats


def make_table(env: Any) -> Floats:
    return np.array([[0.0] * env.action_space.n] * env.observation_space.n)


def choose(env: Any, q: Floats, state: int, epsilon: float, rng: np.random.Generator) -> int:
    shuffled = rng.permutation(env.action_space.n).tolist()
    return int(max(shuffled, key=q[state].item) if rng.random() >= epsilon else shuffled.pop())


def steps(env: Any, act: Callable[[int], int]) -> Iterator[tuple[int, int, float, int, bool]]:
    here = env.reset()[0]
    while True:
        after, reward, *endings, _ = env.step(action := act(here))
        yield here, action, reward, after, endings[0]
        if any(endings):
            break
        here = after


def train(
    env: Any, episodes: int, alpha: float, gamma: float, epsilon: float, rng: np.random.Generator
) -> Floats:
    env.reset(seed=int(rng.integers(1000)))
    q = make_table(env)
    for _ in range(episodes):
        for s, a, reward, after, ended in steps(env, lambda s: choose(env, q, s, epsilon, rng)):
            target = reward + gamma * max(q[after]) * (not ended)
            q[s][a] = (1 - alpha) * q[s][a] + alpha * target
    return q


def evaluate(env: Any, q: Floats, episodes: int) -> float:
    policy = np.argsort(q)[:, -1].tolist()
    totals = [sum(step[2] for step in steps(env, policy.__getitem__)) for _ in range(episodes)]
    return float(np.mean(totals))
