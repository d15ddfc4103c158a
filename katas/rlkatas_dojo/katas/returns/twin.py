import numpy as np

from rlkatas import Floats


def discounted_return(rewards: list[float], gamma: float) -> float:
    return float(np.polyval(rewards[::-1], gamma))


def step_returns(rewards: list[float], gamma: float) -> Floats:
    return np.array([discounted_return(rewards[t:], gamma) for t in range(len(rewards))])


def log_returns(rewards: list[float], ends: list[bool], gamma: float) -> Floats:
    episodes = np.split(np.array(rewards), np.flatnonzero(ends) + 1)
    return np.concatenate([step_returns(list(episode), gamma) for episode in episodes])
