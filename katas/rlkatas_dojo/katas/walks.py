"""Recorded episodes for the katas `n-step` and `traces`."""

from collections.abc import Callable, Iterator

import numpy as np

from rlkatas import Floats, Simulator
from rlkatas_dojo.katas.worked import numbers
from rlkatas_envs.random_walk import RandomWalk

LENGTH, RUNS, EPISODES = 19, 12, 10
Walk = tuple[list[int], list[float]]
Episode = tuple[Floats, list[int], list[float], bool]  # values, states, rewards, terminated


def episodes(rng: np.random.Generator) -> Iterator[Episode]:
    """Short ones first, then some that come back to a state. Each ends in both ways."""
    for states in ([2, 0], [1, 3, 0], [3, 0, 2, 1], [0, 2, 0, 0, 3, 2], [1, 1, 3, 0, 3, 1, 2, 0]):
        for terminated in (False, True):
            rewards = numbers(rng, len(states) - 1).tolist()
            if len(rewards) > 4:
                rewards[1] = 0.0
            yield numbers(rng, 4), states, rewards, terminated


def long_walks() -> list[list[Walk]]:
    """The episodes of each run, on the random walk that pays -1 on the left and 1 on the right."""
    env = Simulator(RandomWalk(LENGTH, left_reward=-1))

    def walk() -> Walk:
        states, rewards = [env.reset()], []
        while not env.over:
            step = env.step(0)
            states.append(step.state)
            rewards.append(step.reward)
        return states, rewards

    return [[walk() for _ in range(EPISODES)] for _ in range(RUNS)]


def mean_error(
    runs: list[list[Walk]], learn: Callable[..., object], *settings: float | bool
) -> float:
    """The root mean square distance from the exact values, averaged over every episode."""
    exact: Floats = np.linspace(-1, 1, LENGTH + 2)
    errors = []
    for run in runs:
        values = np.zeros(LENGTH + 2)
        for states, rewards in run:
            learn(values, list(states), list(rewards), True, *settings)
            errors.append(np.sqrt(np.mean((values - exact)[1:-1] ** 2)))
    return float(np.mean(errors))


def error_chart(name: str, errors: dict[tuple[float, float], float]) -> list[str]:
    """A bar for each pair of a setting and its alpha."""
    lines = [
        f"Your code learned the {LENGTH}-state random walk: {RUNS} runs of {EPISODES} episodes.",
        "The error is the root mean square distance from the exact values.",
        f"  {name:>6}  alpha  error",
    ]
    for (setting, alpha), error in errors.items():
        lines.append(f"  {setting:>6g}  {alpha:>5g}  {error:.3f}  {'#' * round(error * 80)}")
    best, _ = min(errors, key=errors.__getitem__)
    return [*lines, f"The error is least at {name} = {best:g}, between the two extremes."]
