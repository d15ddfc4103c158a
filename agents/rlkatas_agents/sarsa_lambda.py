"""SARSA(lambda) with replacing traces (Singh and Sutton, 1996; Sutton and Barto, 2018, 12.7)."""

from collections.abc import Mapping
from typing import Any, ClassVar

from numpy.random import Generator

from rlkatas import Task
from rlkatas_agents import defaults
from rlkatas_agents.parameters import Lambda
from rlkatas_agents.sarsa import Sarsa
from rlkatas_agents.traces import Traces


class SarsaLambda(Sarsa):
    """Shares each TD error among the recent actions, by their eligibility traces."""

    compilable = True
    keeps_optimism = False
    saved_state: ClassVar[Mapping[str, str]] = {}  # no trace outlives its episode

    def __init__(
        self, task: Task, rng: Generator, lam: Lambda = defaults.SARSA_LAMBDA, **settings: Any
    ) -> None:
        super().__init__(task, rng, **settings)
        self.n_actions, self.traces = task.n_actions, Traces(self.q.size, self.gamma * lam)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        q, traces, n_actions, future = self.q, self.traces, self.n_actions, 0.0
        if not terminated:
            self.next_action = self.exploration.choose(next_state, q[next_state])
            future = q[next_state][self.next_action]
        td_error = reward + self.gamma * future - q[state][action]
        # The trace starts at alpha, not at 1, since each value has a learning rate of its own.
        traces.put(state * n_actions + action, self.learning_rate.step(state, action))
        for slot in range(traces.size):
            row = traces.keys[slot]
            q[row // n_actions][row % n_actions] += td_error * traces.weights[slot]
        traces.fade()

    def end_episode(self) -> None:
        self.traces.clear()
        super().end_episode()
