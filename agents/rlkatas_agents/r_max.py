"""R-max (Brafman and Tennenholtz, 2002).

R-max takes whatever it has not tried to be as good as can be, so it heads there. Here a
breadth-first search of the model finds the way, which spares a full solve at each discovery.
"""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Ints, Range, Task, optimise
from rlkatas_agents import defaults
from rlkatas_agents.model import NONE, ModelLearner

KnownAfter = Annotated[int | None, Range(1, 1_000_000), "tries before an action counts as known"]


class RMax(Agent, ModelLearner):
    """Learns a model, heads for what it has not tried, and plans on the model."""

    compilable = runs_on_lists = True

    def __init__(
        self,
        task: Task,
        rng: Generator,
        gamma: defaults.Gamma = None,
        known_after: KnownAfter = None,
    ) -> None:
        self.start_model(task)
        self.gamma = defaults.gamma(task) if gamma is None else gamma
        self.enough = task.n_actions * (known_after or (1 if task.deterministic else 200))
        self.worst_return = min(task.min_reward, 0.0) * task.n_states
        self.visits = np.zeros(task.n_states, int)
        self.planned = np.zeros(task.n_states, int)
        self.signpost = np.full(task.n_states, NONE)  # the way to the nearest unknown state
        self.exhausted = np.full(task.n_states, NONE)  # n_seen when no way was found from here
        self.queue, self.came_by, self.searched = (np.zeros(task.n_states, int) for _ in range(3))
        self.searches = 0

    def act(self, state: int) -> int:
        if self.visits[state] < self.enough:
            return int(self.visits[state] % self.n_actions)  # each action in turn
        if self.signpost[state] == NONE and self.exhausted[state] != self.n_seen:
            self.find_the_unknown(state)
        action, self.signpost[state] = self.signpost[state], NONE
        return int(self.planned[state] if action == NONE else action)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        self.visits[state] += 1
        self.remember(state, action, reward, next_state, terminated)

    def plan(self) -> None:
        self.planned[:] = self.policy()

    def policy(self) -> Ints:
        """The best behaviour in the model, relying on nothing that is untried."""
        return optimise(self.model_table(self.worst_return), self.gamma)[1]

    def find_the_unknown(self, origin: int) -> None:
        """Signpost the way to the nearest unknown state. If there is none, ask to plan."""
        self.searches += 1
        self.queue[0], self.searched[origin] = origin, self.searches
        done, found = 0, 1
        while done < found:
            state = self.queue[done]
            if self.visits[state] < self.enough:
                while state != origin:
                    state, action = divmod(self.came_by[state], self.n_actions)
                    self.signpost[state] = action
                return
            done, found = done + 1, self.queue_what_follows(state, found)
        for position in range(found):
            self.exhausted[self.queue[position]] = self.n_seen
        self.wants_to_plan = True

    def queue_what_follows(self, state: int, found: int) -> int:
        for row in range(state * self.n_actions, (state + 1) * self.n_actions):
            outcome = self.newest[row]
            while outcome != NONE:
                after = self.seen_next[outcome]
                if self.searched[after] != self.searches and not self.seen_end[outcome]:
                    self.searched[after], self.came_by[after] = self.searches, row
                    self.queue[found] = after
                    found += 1
                outcome = self.older[outcome]
        return found
