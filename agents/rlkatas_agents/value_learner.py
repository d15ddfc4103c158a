"""What the agents that learn action values share: a table, settings and epsilon-greedy choice."""

import math
from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Ints, Range, RlkatasError, Task
from rlkatas_agents import defaults
from rlkatas_agents.exploration import CheckedSchedule, any_of, greedy

Alpha = Annotated[float | None, Range(0, 1, exclude_low=True), "the learning rate"]
Epsilon = Annotated[
    float | Callable[[int], float] | None,
    Range(0, 1),
    "the share of random actions at the start; constant when given alone",
]
Floor = Annotated[float | None, Range(0, 1), "the value that epsilon decays to"]
Decay = Annotated[float | None, Range(0), "the rate of epsilon's exponential decay, per episode"]


class ValueLearner(Agent):
    """Keeps `q[state][action]`, and acts epsilon-greedily on it. Subclasses add `learn`."""

    on_policy: ClassVar[bool] = False
    """Whether exploring shows up as noise in what the agent learns."""
    keeps_optimism: ClassVar[bool] = True
    """Whether values that start too high never fall below the truth, if nothing is random."""
    memory: ClassVar[float] = 20.0
    """By default a noisy value's learning rate is memory / (memory + its updates so far)."""

    def __init__(
        self,
        task: Task,
        rng: Generator,
        alpha: Alpha = None,
        gamma: defaults.Gamma = None,
        epsilon: Epsilon = None,
        epsilon_min: Floor = None,
        epsilon_decay: Decay = None,
        initial_q: Annotated[float | None, "every value before learning"] = None,
        ties: Annotated[Literal["random", "first"], "which of equal actions to take"] = "random",
    ) -> None:
        self.rng, self.random_ties = rng, ties == "random"
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        highest = defaults.highest_value(task, self.gamma)
        initial_q = float(highest if initial_q is None else initial_q)
        self.q = np.full((task.n_states, task.n_actions), initial_q)
        if epsilon is None and epsilon_min is None and epsilon_decay is None:
            if task.deterministic and self.keeps_optimism and initial_q >= highest:
                epsilon = 0.0  # whatever is untried looks best, which is exploration enough
            else:
                epsilon, epsilon_min = (0.3 if self.on_policy else 1.0), 0.1
        self._set_schedule(task, epsilon, epsilon_min, epsilon_decay)
        is_noisy = not task.deterministic or (self.on_policy and epsilon != 0)
        self.alpha, self.alpha_falls = float(alpha or 1.0), alpha is None and is_noisy
        self.updates = np.zeros(self.q.shape if self.alpha_falls else (0, 0))

    def start_episode(self, episode: int) -> None:
        self.epsilon = self.epsilon_at(episode)

    def epsilon_at(self, episode: int) -> float:
        if self.epsilon_decay == 0:
            return self.epsilon_start
        span = self.epsilon_start - self.epsilon_min
        return self.epsilon_min + span * math.exp(-self.epsilon_decay * episode)

    def act(self, state: int) -> int:
        return self.epsilon_greedy(self.q[state])

    def epsilon_greedy(self, values: Floats) -> int:
        if self.epsilon > 0 and self.rng.random() < self.epsilon:
            return any_of(len(values), self.rng)
        return greedy(values, self.random_ties, self.rng)

    def learning_rate(self, state: int, action: int) -> float:
        """Alpha for the next update. A falling one averages the noise away."""
        if not self.alpha_falls:
            return self.alpha
        updates: float = self.updates[state][action]
        self.updates[state][action] = updates + 1
        return self.memory / (self.memory + updates)

    def policy(self) -> Ints:
        return np.asarray(self.q.argmax(axis=1))

    def _set_schedule(self, task: Task, start: Epsilon, floor: Floor, decay: Decay) -> None:
        self.epsilon = 0.0
        if callable(start):
            if floor is not None or decay is not None:
                raise RlkatasError("A function as epsilon takes no epsilon_min or epsilon_decay.")
            vars(self)["epsilon_at"] = CheckedSchedule(start)
            return
        if decay is None:
            decay = 0.0 if floor is None else defaults.epsilon_decay(task)
        self.epsilon = self.epsilon_start = float(1.0 if start is None else start)
        self.epsilon_min, self.epsilon_decay = float(floor or 0.0), float(decay)
        if self.epsilon_min > self.epsilon_start:
            raise RlkatasError(f"epsilon_min must be from 0 to epsilon ({start}), not {floor}.")
