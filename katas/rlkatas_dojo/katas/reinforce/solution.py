import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def softmax(preferences: Floats) -> Floats:
    """The probability of each action."""
    weights: Floats = np.exp(preferences - preferences.max())
    return weights / float(weights.sum())


def returns_to_go(rewards: list[float], gamma: float) -> Floats:
    """For each step, the discounted reward from that step on."""
    returns, total = [], 0.0
    for reward in reversed(rewards):
        total = reward + gamma * total
        returns.append(total)
    return np.array(returns[::-1])


def log_gradient(preferences: Floats, action: int) -> Floats:
    """How the log of this action's probability grows with each preference."""
    gradient = -softmax(preferences)
    gradient[action] += 1
    return gradient


def reinforce(
    theta: Floats,
    states: list[int],
    actions: list[int],
    rewards: list[float],
    baseline: Floats,
    alpha: float,
    gamma: float,
) -> None:
    """Learn from one episode, changing `theta` in place."""
    before, returns = theta.copy(), returns_to_go(rewards, gamma)
    for t, state in enumerate(states):
        weight = alpha * gamma**t * (returns[t] - baseline[state])
        theta[state] += weight * log_gradient(before[state], actions[t])
