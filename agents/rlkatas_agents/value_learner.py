"""What the agents that learn action values share: a table, a learning rate and exploration."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Ints, Task
from rlkatas_agents import defaults
from rlkatas_agents import parameters as p
from rlkatas_agents.exploration import EpsilonGreedy
from rlkatas_agents.learning_rates import ConstantRate, FallingRate
from rlkatas_agents.schedules import schedule_for


class ValueLearner(Agent):
    """Keeps the action values `q[state][action]`, and acts on them. Subclasses add `learn`."""

    on_policy: ClassVar[bool] = False
    """Whether it learns the values of its own exploring policy, whose random steps add noise."""
    keeps_optimism: ClassVar[bool] = True
    """Whether, on a deterministic task, values that start too high never fall below the truth."""
    half_life: ClassVar[float] = defaults.ALPHA_HALF_LIFE
    saved_state: ClassVar[Mapping[str, str]] = {"q": "q", "updates": "learning_rate.updates"}

    def __init__(
        self,
        task: Task,
        rng: Generator,
        alpha: p.Alpha = None,
        gamma: p.Gamma = None,
        epsilon: p.Epsilon = None,
        epsilon_min: p.Floor = None,
        epsilon_decay: p.Decay = None,
        initial_q: p.InitialQ = None,
        ties: p.Ties = "random",
        epsilon_factor: p.Factor = None,
        alpha_half_life: p.HalfLife = None,
    ) -> None:
        self.rng = rng
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        highest = defaults.initial_q(task, self.gamma)
        self.initial_q = float(highest if initial_q is None else initial_q)
        self.q = np.full((task.n_states, task.n_actions), self.initial_q)

        if (epsilon, epsilon_min, epsilon_decay, epsilon_factor) == (None, None, None, None):
            is_optimistic = task.deterministic and self.keeps_optimism and self.initial_q >= highest
            epsilon, epsilon_min = defaults.epsilon(is_optimistic, self.on_policy)
        schedule = schedule_for(task, epsilon, epsilon_min, epsilon_decay, epsilon_factor)
        self.exploration = EpsilonGreedy(schedule, ties == "random", rng)

        is_noisy = not task.deterministic or (self.on_policy and epsilon != 0)
        half_life = alpha_half_life or (self.half_life if is_noisy and alpha is None else None)
        alpha = float(alpha or defaults.ALPHA)
        self.learning_rate = (
            FallingRate(alpha, float(half_life), self.q.shape) if half_life else ConstantRate(alpha)
        )

    @property
    def epsilon(self) -> float:
        """The share of random actions in this episode."""
        return self.exploration.epsilon

    def start_episode(self, episode: int) -> None:
        self.exploration.start_episode(episode)

    def act(self, state: int) -> int:
        return self.exploration.choose(state, self.q[state])

    def policy(self) -> Ints:
        return np.asarray(self.q.argmax(axis=1))

    def derived_settings(self) -> dict[str, object]:
        rate = {"alpha": self.learning_rate.alpha, "alpha_half_life": self.learning_rate.half_life}
        return {**rate, **self.exploration.schedule.settings()}
