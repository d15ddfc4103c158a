"""R-max (Brafman and Tennenholtz, 2002).

R-max takes whatever it has not tried to be as good as can be, so it heads there. Here a search of
the model finds the way, which spares a full solve at each discovery.
"""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Ints, Range, Task
from rlkatas_agents import defaults
from rlkatas_agents.model import NONE, SAVED_MODEL, Model
from rlkatas_agents.parameters import Gamma
from rlkatas_agents.route_finder import SAVED_ROUTES, RouteFinder

KnownAfter = Annotated[int | None, Range(1, 1_000_000), "tries before an action counts as known"]


class RMax(Agent):
    """Learns a model, heads for what it has not tried, and plans on the model."""

    compilable = True
    saved_state: ClassVar[Mapping[str, str]] = {
        "visits": "visits", "planned": "planned", **SAVED_MODEL, **SAVED_ROUTES,
    }  # fmt: skip

    def __init__(
        self, task: Task, rng: Generator, gamma: Gamma = None, known_after: KnownAfter = None
    ) -> None:
        self.model = Model(task)
        self.routes = RouteFinder(task, self.model)
        self.gamma = defaults.gamma(task) if gamma is None else gamma
        self.known_after = known_after or defaults.known_after(task)
        self.visits = np.zeros(task.n_states, int)
        self.enough = np.full(task.n_states, self.known_after * self.model.legal.counts)
        self.planned = self.model.legal.enforce(np.zeros(task.n_states, int))

    def act(self, state: int) -> int:
        if self.visits[state] < self.enough[state]:
            legal = self.model.legal
            return legal.nth(state, int(self.visits[state] % legal.count(state)))  # each in turn
        had_given_up = self.routes.has_given_up(state)
        action = self.routes.first_step(state, self.visits, self.enough)
        if action != NONE:
            return action
        self.wants_to_plan = not had_given_up  # all that it can reach is known
        return int(self.planned[state])

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        self.visits[state] += 1
        self.routes.add(state, self.model.add(state, action, reward, next_state, terminated))

    def plan(self) -> None:
        self.planned[:] = self.policy()

    def policy(self) -> Ints:
        return self.model.best_policy(self.gamma)
