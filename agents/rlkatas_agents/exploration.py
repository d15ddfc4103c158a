"""How a value learner explores (Sutton and Barto, 2018, sections 2.2, 2.7 and 2.8).

Each kind can `choose` an action from a state's values, and give the `expected` value of its choice.
"""

import math

import numpy as np
from numpy.random import Generator

from rlkatas import Floats, Task
from rlkatas_agents.choices import ILLEGAL, LegalActions, greedy, sample, softmax
from rlkatas_agents.schedules import OwnSchedule, Schedule


class Exploration:
    """What the kinds share."""

    epsilon = 0.0

    def __init__(self, random_ties: bool, rng: Generator) -> None:
        self.random_ties, self.rng = random_ties, rng

    def start_episode(self, episode: int) -> None:
        """Only a schedule needs this."""


class EpsilonGreedy(Exploration):
    """A random action with probability epsilon, and otherwise the one with the highest value."""

    def __init__(
        self, task: Task, schedule: Schedule | OwnSchedule, random_ties: bool, rng: Generator
    ) -> None:
        super().__init__(random_ties, rng)
        self.legal, self.schedule = LegalActions(task), schedule
        self.epsilon = schedule.epsilon if isinstance(schedule, Schedule) else 0.0

    def start_episode(self, episode: int) -> None:
        self.epsilon = self.schedule.at(episode)

    def choose(self, state: int, values: Floats) -> int:
        """The action to take in this state, whose action values are given."""
        if self.epsilon > 0 and self.rng.random() < self.epsilon:
            return self.legal.draw(state, self.rng)
        return greedy(values, self.random_ties, self.rng)

    def expected(self, state: int, values: Floats) -> float:
        """The mean value of that choice."""
        total = 0.0
        for value in values:  # sum() rounds differently from one Python to the next
            if value != ILLEGAL:
                total += value
        at_random = self.epsilon * total / self.legal.count(state)
        return float((1 - self.epsilon) * max(values) + at_random)

    def settings(self) -> dict[str, float]:
        return self.schedule.settings()


class Softmax(Exploration):
    """Boltzmann exploration: better actions are likelier, and more so at a low temperature."""

    def __init__(self, task: Task, temperature: float, random_ties: bool, rng: Generator) -> None:
        super().__init__(random_ties, rng)
        self.temperature, self.probabilities = temperature, np.zeros(task.n_actions)

    def choose(self, state: int, values: Floats) -> int:
        softmax(values, self.temperature, self.probabilities)
        return sample(self.probabilities, self.rng)

    def expected(self, state: int, values: Floats) -> float:
        softmax(values, self.temperature, self.probabilities)
        mean = 0.0
        for action in range(len(values)):
            if values[action] != ILLEGAL:
                mean += self.probabilities[action] * values[action]
        return mean

    def settings(self) -> dict[str, float]:
        return {"temperature": self.temperature}


class Ucb(Exploration):
    """The action with the highest upper confidence bound, value + c sqrt(ln t / n).

    The action has been chosen n times, in t visits to the state. Untried actions come first.
    """

    def __init__(self, task: Task, c: float, random_ties: bool, rng: Generator) -> None:
        super().__init__(random_ties, rng)
        self.c, self.bounds = c, np.zeros(task.n_actions)
        self.chosen = np.zeros((task.n_states, task.n_actions))

    def choose(self, state: int, values: Floats) -> int:
        self.find_bounds(self.chosen[state], values)
        action = greedy(self.bounds, self.random_ties, self.rng)
        self.chosen[state][action] += 1
        return action

    def expected(self, state: int, values: Floats) -> float:
        self.find_bounds(self.chosen[state], values)
        highest, total, ties = max(self.bounds), 0.0, 0
        for action in range(len(values)):
            if self.bounds[action] == highest and (self.random_ties or ties == 0):
                total, ties = total + values[action], ties + 1
        return total / max(ties, 1)

    def find_bounds(self, chosen: Floats, values: Floats) -> None:
        t = 1.0
        for n in chosen:
            t += n
        log_t = math.log(t)
        for action in range(len(values)):
            if chosen[action] > 0:
                self.bounds[action] = values[action] + self.c * math.sqrt(log_t / chosen[action])
            else:
                self.bounds[action] = ILLEGAL if values[action] == ILLEGAL else math.inf

    def settings(self) -> dict[str, float]:
        return {"ucb_c": self.c}
