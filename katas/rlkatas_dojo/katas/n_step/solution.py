import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def n_step_return(rewards: list[float], last_value: float, gamma: float) -> float:
    """The discounted sum of the rewards, and of the value that follows them."""
    earned = sum(gamma**k * reward for k, reward in enumerate(rewards))
    return earned + gamma ** len(rewards) * last_value


def n_step_target(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    t: int,
    n: int,
    gamma: float,
) -> float:
    """The n-step return of step `t` of this episode."""
    end = min(t + n, len(rewards))
    is_over = terminated and end == len(rewards)
    return n_step_return(rewards[t:end], 0.0 if is_over else values[states[end]], gamma)


def learn_episode(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    n: int,
    alpha: float,
    gamma: float,
) -> None:
    """Move the value of each state that was left towards its target, in place."""
    for t in range(len(rewards)):
        target = n_step_target(values, states, rewards, terminated, t, n, gamma)
        values[states[t]] += alpha * (target - values[states[t]])
