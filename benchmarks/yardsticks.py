"""What the kit is measured against. Each function returns steps per second unless it says not."""

import random
import time

import gymnasium
import numba
import numpy as np

import rlkatas

ALPHA, GAMMA, EPSILON = 0.1, 0.6, 0.1


def tutorial_loop(episodes: int = 1500) -> float:
    """Q-learning as tutorials write it: a numpy table, and Gymnasium's `step`."""
    env, q, steps = gymnasium.make("Taxi-v4"), np.zeros((500, 6)), 0
    env.reset(seed=0)
    began = time.perf_counter()
    for _ in range(episodes):
        state, over = env.reset()[0], False
        while not over:
            explores = random.uniform(0, 1) < EPSILON
            action = env.action_space.sample() if explores else np.argmax(q[state])
            after, reward, terminated, truncated, _ = env.step(action)
            target = reward + GAMMA * np.max(q[after])
            q[state, action] = (1 - ALPHA) * q[state, action] + ALPHA * target
            state, over, steps = after, terminated or truncated, steps + 1
    return steps / (time.perf_counter() - began)


def envpool_stepping(batch: int = 256, rounds: int = 1500) -> float:
    """EnvPool's Taxi on one thread, with no learning at all."""
    import envpool

    pool = envpool.make_gymnasium("Taxi-v3", num_envs=batch, num_threads=1)
    actions = np.random.default_rng(0).integers(6, size=(rounds, batch), dtype=np.int32)
    pool.reset()
    began = time.perf_counter()
    for row in actions:
        pool.step(row)
    return actions.size / (time.perf_counter() - began)


def fused_loop(episodes: int = 1_500_000) -> float:
    """The ceiling: Taxi and Q-learning written as one function for numba, recording nothing."""
    table = rlkatas.build_table("taxi")
    arrays = [c.reshape(500, 6).copy() for c in (table.next_state, table.reward, table.terminated)]
    rng = np.random.default_rng(0)
    _fused(1, rng, table.start_state, *arrays)
    began = time.perf_counter()
    return _fused(episodes, rng, table.start_state, *arrays) / (time.perf_counter() - began)


@numba.njit
def _fused(
    episodes: int, rng: np.random.Generator, starts: np.ndarray,
    next_state: np.ndarray, reward: np.ndarray, terminated: np.ndarray,
) -> int:  # fmt: skip
    q, steps = np.zeros((500, 6)), 0
    for _ in range(episodes):
        state = starts[int(rng.random() * len(starts))]
        for _ in range(200):
            action = 0
            if rng.random() < EPSILON:
                action = int(rng.random() * 6)
            else:
                for other in range(1, 6):
                    if q[state, other] > q[state, action]:
                        action = other
            after, ended = next_state[state, action], terminated[state, action]
            future = q[after, 0]
            for other in range(1, 6):
                future = max(future, q[after, other])
            target = reward[state, action] + (0.0 if ended else GAMMA * future)
            q[state, action] += ALPHA * (target - q[state, action])
            state, steps = after, steps + 1
            if ended:
                break
    return steps
