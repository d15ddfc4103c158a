"""How agents choose: at random, greedily, and by a schedule that mixes the two."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from numpy.random import Generator

from rlkatas import Floats, RlkatasError


def any_of(count: int, rng: Generator) -> int:
    """A whole number below `count`. This is several times quicker than `rng.integers`."""
    return int(rng.random() * count)


def greedy(values: Floats, random_ties: bool, rng: Generator) -> int:
    """The action with the highest value: the first of them, or any with equal chances."""
    best, choice, ties = values[0], 0, 1
    for action in range(1, len(values)):
        if values[action] > best:
            best, choice, ties = values[action], action, 1
        elif values[action] == best:
            ties += 1
    if ties > 1 and random_ties:
        for _ in range(any_of(ties, rng)):
            choice += 1
            while values[choice] != best:
                choice += 1
    return choice


@dataclass(frozen=True)
class CheckedSchedule:
    """A user's function of the episode, held to giving probabilities."""

    schedule: Callable[[int], float]

    def __call__(self, episode: int) -> float:
        epsilon: object = self.schedule(episode)
        if not (isinstance(epsilon, Real) and 0 <= float(epsilon) <= 1):
            raise RlkatasError(
                f"The epsilon schedule gave {epsilon!r} for episode {episode}. It must give a "
                "number from 0 to 1."
            )
        return float(epsilon)
