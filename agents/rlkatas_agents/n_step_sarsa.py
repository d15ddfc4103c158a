"""n-step SARSA (Sutton and Barto, 2018, section 7.2)."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Range, Task
from rlkatas_agents import defaults
from rlkatas_agents.sarsa import Sarsa

Steps = Annotated[int, Range(1, 100_000), "the rewards that a target sums before it bootstraps"]


class NStepSarsa(Sarsa):
    """Learns from the next n rewards, and the value of the action that follows them."""

    compilable = True
    keeps_optimism = False
    saved_state: ClassVar[Mapping[str, str]] = {}  # nothing waits between episodes

    def __init__(
        self, task: Task, rng: Generator, n: Steps = defaults.N_STEPS, **settings: Any
    ) -> None:
        super().__init__(task, rng, **settings)
        # The last n steps. Step t is at t % n.
        self.states, self.actions, self.rewards = np.zeros(n, int), np.zeros(n, int), np.zeros(n)
        self.n, self.t, self.future = n, 0, 0.0

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        slot = self.t % self.n
        self.states[slot], self.actions[slot], self.rewards[slot] = state, action, reward
        self.t, self.future = self.t + 1, 0.0
        if not terminated:
            self.next_action = self.exploration.choose(next_state, self.q[next_state])
            self.future = self.q[next_state][self.next_action]
        if self.t >= self.n:
            self.update(self.t - self.n)

    def update(self, tau: int) -> None:
        """Move the value of step tau towards the return from there until now."""
        target = self.future
        for step in range(self.t - 1, tau - 1, -1):
            target = self.rewards[step % self.n] + self.gamma * target
        state, action = self.states[tau % self.n], self.actions[tau % self.n]
        td_error = target - self.q[state][action]
        self.q[state][action] += self.learning_rate.step(state, action) * td_error

    def end_episode(self) -> None:
        for tau in range(max(self.t - self.n + 1, 0), self.t):  # these have fewer than n rewards
            self.update(tau)
        self.t = 0
        super().end_episode()
