"""MBIE-EB: model-based interval estimation, with an exploration bonus (Strehl and Littman, 2008).

An action that has been tried n times gets a bonus in proportion to 1 / sqrt(n), the width of a
confidence interval on its value. The paper scales the bonus by the range of all returns. Here it
is scaled by the noise that the agent has seen in its targets, which is far smaller.
"""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Ints, Range, Task
from rlkatas_agents import defaults
from rlkatas_agents.choices import greedy, masked_table
from rlkatas_agents.model import NONE, SAVED_MODEL, Model
from rlkatas_agents.parameters import Gamma

Beta = Annotated[float, Range(0), "the bonus after one try, as a multiple of the targets' noise"]

NOISE_MEMORY = 1000  # steps; the noise changes as the values do
NEGLECT = 2000  # n tries of an action are too few once its state has had NEGLECT n^2 visits


class Mbie(Agent):
    """Learns a model, and acts on an upper confidence bound of each action's value."""

    compilable = True
    saved_state: ClassVar[Mapping[str, str]] = {
        name: name
        for name in ("upper_q", "upper_v", "visits", "noise", "noisy_steps", "steps", "swept_at")
    } | SAVED_MODEL

    def __init__(
        self, task: Task, rng: Generator, gamma: Gamma = None, beta: Beta = defaults.BETA
    ) -> None:
        self.rng, self.model, self.beta = rng, Model(task), float(beta)
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        self.highest = float(defaults.highest_plausible_value(task, self.gamma))
        self.upper_q = masked_table(task, self.highest)
        self.upper_v = self.upper_q.max(axis=1)
        self.noise = 0.0 if task.deterministic else float(defaults.reward_scale(task))
        self.backups, self.visits = defaults.backups_per_step(task), np.zeros(task.n_states, int)
        self.noisy_steps, self.steps, self.swept_at = 0, 0, 0

    def act(self, state: int) -> int:
        return greedy(self.upper_q[state], True, self.rng)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        model, row = self.model, state * self.model.n_actions + action
        outcome = model.add(state, action, reward, next_state, terminated)
        target = reward + (0.0 if terminated else self.gamma * self.upper_v[next_state])
        mean = self.back_up(row)
        if model.count[outcome] < model.tries[row] or model.is_noisy:  # chance had a part
            self.noisy_steps = min(self.noisy_steps + 1, NOISE_MEMORY)
            self.noise += (abs(target - mean) - self.noise) / (self.noisy_steps + 1)
        self.steps += 1
        self.visits[state] += 1
        # Sweeps grow rarer as the run goes on, since each step then changes the model less.
        if self.steps - self.swept_at > max(model.size / self.backups, self.steps / 1000):
            self.sweep()

    def back_up(self, row: int) -> float:
        """The Bellman backup, plus the bonus. Returns the mean target, without the bonus."""
        mean = self.model.expected_target(row, self.upper_v, self.gamma)
        state, action = divmod(row, self.model.n_actions)
        tries = self.model.tries[row]
        bonus = self.beta * self.noise / math.sqrt(tries)
        if bonus > 0 and self.visits[state] > NEGLECT * tries * tries:
            bonus = math.inf  # a rare disaster on an early try can outweigh any usual bonus
        self.upper_q[state][action] = min(mean + bonus, self.highest)  # finite, even at gamma 1
        self.upper_v[state] = max(self.upper_q[state])
        return mean

    def sweep(self) -> None:
        """One round of value iteration over the tried actions, the latest discoveries first."""
        for outcome in range(self.model.size - 1, -1, -1):
            if self.model.older[outcome] == NONE:  # true of one outcome in each row
                self.back_up(self.model.row[outcome])
        self.swept_at = self.steps

    def policy(self) -> Ints:
        """The bonus is for exploring, so this leaves it out."""
        return self.model.best_policy(self.gamma)
