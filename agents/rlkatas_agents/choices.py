"""Ways to pick one action: at random among the legal ones, greedily, or by softmax."""

import math

import numpy as np
from numpy.random import Generator

from rlkatas import Flags, Floats, Ints, Task

ILLEGAL = -math.inf
"""The value of an action that does not exist. No max or softmax ever picks it."""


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


def softmax(values: Floats, temperature: float, probabilities: Floats) -> None:
    """Fill in each action's probability, in proportion to exp(value / temperature)."""
    best, total = max(values), 0.0
    for action in range(len(values)):  # less the best, so that exp cannot overflow
        probabilities[action] = weight = math.exp((values[action] - best) / temperature)
        total += weight
    for action in range(len(values)):
        probabilities[action] /= total


def sample(probabilities: Floats, rng: Generator) -> int:
    """An action, drawn with these probabilities."""
    draw, choice = rng.random(), 0
    for action in range(len(probabilities)):
        if probabilities[action] > 0:
            choice, draw = action, draw - probabilities[action]
            if draw < 0:
                break
    return choice


def legal_mask(task: Task) -> Flags:
    """`task.legal`, but with every action allowed in a final state that has none."""
    return np.asarray(task.legal | ~task.legal.any(axis=1, keepdims=True))


def masked_table(task: Task, value: float) -> Floats:
    """States x actions, holding this value for each legal action."""
    if not task.is_masked:
        return np.full((task.n_states, task.n_actions), value)
    return np.where(legal_mask(task), value, ILLEGAL)


class LegalActions:
    """Each state's legal actions, listed so that drawing one takes a single random number."""

    def __init__(self, task: Task) -> None:
        self.is_masked, self.n_actions = task.is_masked, task.n_actions
        self.mask = legal_mask(task) if task.is_masked else np.ones((1, task.n_actions), bool)
        self.counts = self.mask.sum(axis=1)
        self.listed = (~self.mask).argsort(axis=1, kind="stable").ravel()  # the legal ones first

    def count(self, state: int) -> int:
        return int(self.counts[state]) if self.is_masked else self.n_actions

    def nth(self, state: int, n: int) -> int:
        return int(self.listed[state * self.n_actions + n]) if self.is_masked else n

    def draw(self, state: int, rng: Generator) -> int:
        """Any of them, with equal chances."""
        if not self.is_masked:
            return any_of(self.n_actions, rng)
        return self.nth(state, any_of(self.counts[state], rng))

    def enforce(self, policy: Ints) -> Ints:
        """The policy with no illegal action. One can tie where no action has a finite value."""
        if not self.is_masked:
            return policy
        is_legal = self.mask[np.arange(len(policy)), policy]
        return np.where(is_legal, policy, self.mask.argmax(axis=1))
