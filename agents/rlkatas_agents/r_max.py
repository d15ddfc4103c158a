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
        # The seen outcomes that lead out of each state, chained as the model chains a row's.
        self.newest_exit = np.full(task.n_states, NONE, np.int32)
        self.older_exit = np.zeros(task.n_transitions, np.int32)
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
        outcome = self.remember(state, action, reward, next_state, terminated)
        if self.seen_count[outcome] == 1 and next_state != state and not terminated:
            self.older_exit[outcome], self.newest_exit[state] = self.newest_exit[state], outcome

    def plan(self) -> None:
        self.planned[:] = self.policy()

    def policy(self) -> Ints:
        """The best behaviour in the model, relying on nothing that is untried."""
        return optimise(self.model_table(self.worst_return), self.gamma)[1]

    def find_the_unknown(self, origin: int) -> None:
        """Signpost the way to the nearest unknown state. If there is none, ask to plan."""
        self.searches = search = self.searches + 1
        queue, searched = self.queue, self.searched
        queue[0], searched[origin], done, found = origin, search, 0, 1
        while done < found and self.visits[queue[done]] >= self.enough:
            way_out = self.newest_exit[queue[done]]
            while way_out != NONE:
                after = self.seen_next[way_out]
                if searched[after] != search:
                    queue[found], searched[after], self.came_by[after] = after, search, way_out
                    found += 1
                way_out = self.older_exit[way_out]
            done += 1
        if done == found:
            for position in range(found):
                self.exhausted[queue[position]] = self.n_seen
            self.wants_to_plan = True
            return
        state = queue[done]
        while state != origin:
            state, action = divmod(self.seen_row[self.came_by[state]], self.n_actions)
            self.signpost[state] = action
