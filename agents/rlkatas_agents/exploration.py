"""How agents choose: at random, greedily, or by a mix of the two."""

from numpy.random import Generator

from rlkatas import Floats
from rlkatas_agents.schedules import OwnSchedule, Schedule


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


class EpsilonGreedy:
    """A random action with probability epsilon, and otherwise the one with the highest value."""

    def __init__(self, schedule: Schedule | OwnSchedule, random_ties: bool, rng: Generator) -> None:
        self.schedule, self.random_ties, self.rng = schedule, random_ties, rng
        self.epsilon = schedule.epsilon if isinstance(schedule, Schedule) else 0.0

    def start_episode(self, episode: int) -> None:
        self.epsilon = self.schedule.at(episode)

    def choose(self, state: int, values: Floats) -> int:
        """The action to take in this state, whose action values are given."""
        if self.epsilon > 0 and self.rng.random() < self.epsilon:
            return any_of(len(values), self.rng)
        return greedy(values, self.random_ties, self.rng)

    def expected(self, state: int, values: Floats) -> float:
        """The mean value of that choice."""
        total = 0.0
        for value in values:  # sum() rounds differently from one Python to the next
            total += value
        return float((1 - self.epsilon) * max(values) + self.epsilon * total / len(values))
