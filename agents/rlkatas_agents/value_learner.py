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
Factor = Annotated[
    float | None, Range(0, 1, exclude_low=True), "what epsilon is multiplied by after each episode"
]
HalfLife = Annotated[
    float | None, Range(0, exclude_low=True), "the updates of a value after which alpha has halved"
]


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
        epsilon_factor: Factor = None,
        alpha_half_life: HalfLife = None,
    ) -> None:
        self.rng, self.random_ties = rng, ties == "random"
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        highest = defaults.highest_value(task, self.gamma)
        initial_q = float(highest if initial_q is None else initial_q)
        self.initial_q = initial_q
        self.q = np.full((task.n_states, task.n_actions), initial_q)
        if (epsilon, epsilon_min, epsilon_decay, epsilon_factor) == (None,) * 4:
            if task.deterministic and self.keeps_optimism and initial_q >= highest:
                epsilon = 0.0  # whatever is untried looks best, which is exploration enough
            else:
                epsilon, epsilon_min = (0.3 if self.on_policy else 1.0), 0.1
        self._set_schedule(task, epsilon, epsilon_min, epsilon_decay, epsilon_factor)
        is_noisy = not task.deterministic or (self.on_policy and epsilon != 0)
        self.alpha, self.alpha_falls = float(alpha or 1.0), alpha is None and is_noisy
        if alpha_half_life:
            self.alpha_falls, vars(self)["memory"] = True, alpha_half_life
        self.updates = np.zeros(self.q.shape if self.alpha_falls else (0, 0))

    def start_episode(self, episode: int) -> None:
        self.epsilon = self.epsilon_at(episode)

    def epsilon_at(self, episode: int) -> float:
        if self.epsilon_decay == 0:
            return max(self.epsilon_min, self.epsilon_start * self.epsilon_factor ** float(episode))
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
        return self.alpha * self.memory / (self.memory + updates)

    def policy(self) -> Ints:
        return np.asarray(self.q.argmax(axis=1))

    def derived_settings(self) -> dict[str, object]:
        found: dict[str, object] = {"alpha": self.alpha, "gamma": self.gamma}
        found |= {"alpha_half_life": self.memory if self.alpha_falls else None}
        if "epsilon_at" not in vars(self):
            found["epsilon"] = self.epsilon_start
            found["epsilon_decay"] = self.epsilon_decay or None
            found["epsilon_factor"] = self.epsilon_factor if self.epsilon_factor < 1 else None
            decays = self.epsilon_decay or self.epsilon_factor < 1
            found["epsilon_min"] = self.epsilon_min if decays else None
        return found

    def _set_schedule(
        self, task: Task, start: Epsilon, floor: Floor, decay: Decay, factor: Factor
    ) -> None:
        self.epsilon, self.epsilon_factor = 0.0, float(factor or 1.0)
        if decay is not None and factor is not None:
            raise RlkatasError("Give epsilon_decay or epsilon_factor, not both.")
        if decay is not None and 0.9 <= decay < 1:
            raise RlkatasError(
                f"epsilon_decay is a rate, and {decay} would end exploration within a few "
                f"episodes. For `epsilon *= {decay}`, use epsilon_factor={decay}."
            )
        if callable(start):
            if (floor, decay, factor) != (None,) * 3:
                raise RlkatasError("A function as epsilon takes no other epsilon parameter.")
            vars(self)["epsilon_at"] = CheckedSchedule(start)
            return
        if decay is None:
            decay = 0.0 if floor is None or factor else defaults.epsilon_decay(task)
        self.epsilon = self.epsilon_start = float(1.0 if start is None else start)
        self.epsilon_min, self.epsilon_decay = float(floor or 0.0), float(decay)
        if self.epsilon_min > self.epsilon_start:
            raise RlkatasError(f"epsilon_min must be from 0 to epsilon ({start}), not {floor}.")
