import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Model = dict[tuple[int, int], tuple[float, int, bool]]


def update(
    q: Table,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> None:
    """Q-learning's update, for a real step or a remembered one."""
    future = 0.0 if terminated else q[next_state].max()
    q[state, action] += alpha * (reward + gamma * future - q[state, action])


def remember(
    model: Model, state: int, action: int, reward: float, next_state: int, terminated: bool
) -> None:
    """Note what this action did in this state."""
    model[state, action] = (reward, next_state, terminated)


def plan(
    q: Table, model: Model, steps: int, alpha: float, gamma: float, rng: np.random.Generator
) -> None:
    """Learn from `steps` memories, each drawn at random."""
    pairs = list(model)
    for _ in range(steps):
        state, action = pairs[rng.integers(len(pairs))]
        reward, next_state, terminated = model[state, action]
        update(q, state, action, reward, next_state, terminated, alpha, gamma)


def dyna_step(
    q: Table,
    model: Model,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    steps: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> None:
    """All that Dyna-Q does after one real step."""
    update(q, state, action, reward, next_state, terminated, alpha, gamma)
    remember(model, state, action, reward, next_state, terminated)
    plan(q, model, steps, alpha, gamma, rng)
