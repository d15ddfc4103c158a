"""Turn one uniform random number into a weighted choice."""

import math
from collections.abc import Sequence

from numpy.random import Generator

from rlkatas.base.arrays import Floats
from rlkatas_registry import Environment, Outcome


def pick(weights: Floats | Sequence[float], first: int, last: int, draw: float) -> int:
    """The index from `first` to `last` on which the draw lands. Best for a few choices."""
    while first < last and draw >= weights[first]:
        draw -= weights[first]
        first += 1
    return first


def bisect(cumulative: Floats, draw: float) -> int:
    """The first index whose running total is above the draw. Best for many choices."""
    low, left = 0, len(cumulative)
    while left > 1:
        half = left // 2
        low += half * (cumulative[low + half - 1] <= draw)  # no branch for the CPU to mispredict
        left -= half
    return low


def sample(env: Environment, state: object, action: int, rng: Generator) -> Outcome:
    """One outcome of the action. It takes one random number, and two more for any noise."""
    outcomes = list(env.outcomes(state, action))
    chances = [outcome[0] for outcome in outcomes]
    chance, next_state, reward, terminated = outcomes[
        pick(chances, 0, len(chances) - 1, rng.random())
    ]
    if noise := env.reward_noise(state, action):
        reward += noise * gaussian(rng)
    return Outcome(float(chance), next_state, float(reward), bool(terminated))


def gaussian(rng: Generator) -> float:
    """A standard normal number (Box and Muller, 1958), with the same bits on every engine."""
    return math.sqrt(-2 * math.log(1 - rng.random())) * math.cos(2 * math.pi * rng.random())
