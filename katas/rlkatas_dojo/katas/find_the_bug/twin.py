import numpy as np
from numpy.typing import NDArray

from rlkatas import Simulator

Table = NDArray[np.float64]
Rng = np.random.Generator


def worst_entry(q: Table, expected: Table) -> tuple[int, ...]:
    return max(np.ndindex(q.shape), key=lambda entry: (q[entry] - expected[entry]) ** 2)


def rewritten(
    env: Simulator, episodes: int, alpha: float, gamma: float, epsilon: float, rng: Rng
) -> list[list[float]]:
    q = [[0.0] * env.n_actions for _ in range(env.n_states)]

    def play_from(s: int) -> None:
        is_greedy = rng.uniform() > epsilon
        _, _, a = max((is_greedy * value, rng.random(), a) for a, value in enumerate(q[s]))
        s2, target, ended, cut = env.step(a)
        if not ended:
            target += gamma * max(q[s2])
        q[s][a] += alpha * (target - q[s][a])
        if not ended and not cut:
            play_from(s2)

    for _ in range(episodes):
        play_from(env.reset())
    return q


lake_walker = trail_finder = maze_runner = courier = patroller = rewritten
