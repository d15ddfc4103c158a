"""Breadth-first search of a model, for the way to the nearest state that is not known yet."""

import numpy as np

from rlkatas import Ints, Task
from rlkatas_agents.model import NONE, Model

SAVED_ROUTES = {
    name: f"routes.{name}" for name in ("newest_exit", "older_exit", "signpost", "exhausted")
}


class RouteFinder:
    """A route that it finds is kept as a signpost in each state on the way, for one use."""

    def __init__(self, task: Task, model: Model) -> None:
        self.model, self.searches = model, 0
        # The outcomes that lead out of each state, linked as the model links a row's.
        self.newest_exit = np.full(task.n_states, NONE, np.int32)
        self.older_exit = np.zeros(task.n_transitions, np.int32)
        self.signpost = np.full(task.n_states, NONE)
        self.exhausted = np.full(task.n_states, NONE)  # the model's size when no way was found
        self.queue, self.came_by, self.searched = (np.zeros(task.n_states, int) for _ in range(3))

    def add(self, state: int, outcome: int) -> None:
        """Take note of an outcome that the model has just counted."""
        is_exit = self.model.next_state[outcome] != state and not self.model.terminated[outcome]
        if is_exit and self.model.count[outcome] == 1:
            self.older_exit[outcome], self.newest_exit[state] = self.newest_exit[state], outcome

    def has_given_up(self, state: int) -> bool:
        """Whether a search from here has failed since the model last grew."""
        return bool(self.exhausted[state] == self.model.size)

    def first_step(self, state: int, visits: Ints, enough: Ints) -> int:
        """The action towards a state with too few visits, or NONE if there is no way to one."""
        if self.signpost[state] == NONE and not self.has_given_up(state):
            self.search(state, visits, enough)
        action, self.signpost[state] = self.signpost[state], NONE
        return int(action)

    def search(self, origin: int, visits: Ints, enough: Ints) -> None:
        self.searches = search = self.searches + 1
        model, queue, searched = self.model, self.queue, self.searched
        queue[0], searched[origin], done, found = origin, search, 0, 1
        while done < found and visits[queue[done]] >= enough[queue[done]]:
            way_out = self.newest_exit[queue[done]]
            while way_out != NONE:
                state = model.next_state[way_out]
                if searched[state] != search:
                    queue[found], searched[state], self.came_by[state] = state, search, way_out
                    found += 1
                way_out = self.older_exit[way_out]
            done += 1
        if done == found:
            for position in range(found):
                self.exhausted[queue[position]] = model.size
            return
        state = queue[done]
        while state != origin:
            state, action = divmod(model.row[self.came_by[state]], model.n_actions)
            self.signpost[state] = action
