import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def td_error(
    values: Floats, state: int, reward: float, next_state: int, terminated: bool, gamma: float
) -> float:
    """How much better the step went than `values` expected."""
    future = 0.0 if terminated else values[next_state]
    return float(reward + gamma * future - values[state])


def mark(traces: Floats, state: int, lam: float, gamma: float, replacing: bool) -> None:
    """Fade every trace and then mark this state, in place."""
    traces *= gamma * lam
    traces[state] = 1.0 if replacing else traces[state] + 1.0


def learn_episode(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    lam: float,
    alpha: float,
    gamma: float,
    replacing: bool,
) -> None:
    """Run TD(lambda) over one episode, changing `values` in place."""
    traces = np.zeros(len(values))
    for t, reward in enumerate(rewards):
        is_over = terminated and t == len(rewards) - 1
        error = td_error(values, states[t], reward, states[t + 1], is_over, gamma)
        mark(traces, states[t], lam, gamma, replacing)
        values += alpha * error * traces
