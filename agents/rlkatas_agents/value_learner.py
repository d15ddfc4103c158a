"""What the agents that learn action values share: a table, a learning rate and exploration."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Ints, RlkatasError, Task
from rlkatas_agents import defaults
from rlkatas_agents import parameters as p
from rlkatas_agents.choices import masked_table
from rlkatas_agents.exploration import EpsilonGreedy, Softmax, Ucb
from rlkatas_agents.learning_rates import rate_for
from rlkatas_agents.schedules import schedule_for

NOT_GIVEN = (None, None, None, None)


class ValueLearner(Agent):
    """Keeps the action values `q[state][action]`, and acts on them. Subclasses add `learn`.

    An illegal action's value is minus infinity, so `max` passes it over.
    """

    on_policy: ClassVar[bool] = False
    """Whether it learns the values of its own exploring policy, whose random steps add noise."""
    keeps_optimism: ClassVar[bool] = True
    """Whether, on a deterministic task, values that start too high never fall below the truth."""
    half_life: ClassVar[float | None] = defaults.ALPHA_HALF_LIFE
    saved_state: ClassVar[Mapping[str, str]] = {
        "q": "q", "updates": "learning_rate.updates", "chosen": "exploration.chosen",
    }  # fmt: skip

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
        exploration: p.Exploring = None,
        temperature: p.Temperature = None,
        ucb_c: p.UcbC = None,
    ) -> None:
        self.rng = rng
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        highest = defaults.initial_q(task, self.gamma)
        is_cautious = defaults.keeps_overestimates(task, self.gamma)
        if initial_q is None:
            initial_q = 0.0 if is_cautious else highest
        self.initial_q = float(initial_q)
        self.q = masked_table(task, self.initial_q)

        epsilons = (epsilon, epsilon_min, epsilon_decay, epsilon_factor)
        _refuse_unused(exploration, epsilons, temperature, ucb_c)
        self.exploration: EpsilonGreedy | Softmax | Ucb
        if exploration == "softmax":
            temperature = float(temperature or defaults.temperature(task))
            self.exploration = Softmax(task, temperature, ties == "random", rng)
        elif exploration == "ucb":
            ucb_c = float(defaults.ucb_c(task) if ucb_c is None else ucb_c)
            self.exploration = Ucb(task, ucb_c, ties == "random", rng)
        else:
            if epsilons == NOT_GIVEN:
                is_optimistic = (
                    task.deterministic and self.keeps_optimism and self.initial_q >= highest
                )
                epsilon, epsilon_min = defaults.epsilon(is_optimistic, self.on_policy)
            schedule = schedule_for(task, epsilon, epsilon_min, epsilon_decay, epsilon_factor)
            self.exploration = EpsilonGreedy(task, schedule, ties == "random", rng)

        is_noisy = not task.deterministic or (self.on_policy and epsilon != 0)
        usual = self.half_life if is_noisy else None
        if is_cautious and usual and (alpha, alpha_half_life) == (None, None):
            alpha, alpha_half_life = defaults.CAUTIOUS_RATE
        self.learning_rate = rate_for(alpha, alpha_half_life, usual, self.q.shape)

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

    def values(self) -> Floats:
        return np.asarray(self.q.max(axis=1))

    def derived_settings(self) -> dict[str, object]:
        return {**self.learning_rate.settings(), **self.exploration.settings()}


def _refuse_unused(
    exploration: p.Exploring, epsilons: tuple[object, ...], temperature: object, ucb_c: object
) -> None:
    """A setting for another kind of exploration would silently do nothing."""
    chosen = exploration or "epsilon-greedy"
    for name, kind, is_given in [
        ("epsilon", "epsilon-greedy", epsilons != NOT_GIVEN),
        ("temperature", "softmax", temperature is not None),
        ("ucb_c", "ucb", ucb_c is not None),
    ]:
        if is_given and kind != chosen:
            raise RlkatasError(
                f"{name} has no effect on {chosen} exploration. Leave it out, or give "
                f"exploration={kind}."
            )
