"""A model of the environment, made only from what the agent has seen."""

import numpy as np
from numpy.random import Generator

from rlkatas import Table, Task
from rlkatas_agents.exploration import any_of

NONE = -1

SAVED_MODEL = {
    "n_seen": "model.size",
    "tries": "model.tries",
    "newest": "model.newest",
    "older": "model.older",
    "seen_count": "model.count",
    "seen_row": "model.row",
    "seen_reward": "model.reward",
    "seen_next": "model.next_state",
    "seen_end": "model.terminated",
}


class Model:
    """Counts each distinct outcome of each state and action.

    Outcomes are numbered as they are first seen. Those of one row, `state * n_actions + action`,
    form a linked list: `newest[row]`, then `older[outcome]`, until NONE.
    """

    def __init__(self, task: Task) -> None:
        self.n_states, self.n_actions, self.size = task.n_states, task.n_actions, 0
        self.tries = np.zeros(task.n_states * task.n_actions, np.int64)
        self.newest = np.full(len(self.tries), NONE, np.int32)
        self.older = np.zeros(task.n_transitions, np.int32)
        self.count = np.zeros(task.n_transitions, np.int64)
        self.row = np.zeros(task.n_transitions, np.int32)
        self.reward = np.zeros(task.n_transitions)
        self.next_state = np.zeros(task.n_transitions, np.int32)
        self.terminated = np.zeros(task.n_transitions, bool)

    def add(self, state: int, action: int, reward: float, next_state: int, terminated: bool) -> int:
        """Count one step, and return the number of its outcome."""
        row = state * self.n_actions + action
        outcome: int = self.newest[row]
        while outcome != NONE and not (
            self.next_state[outcome] == next_state
            and self.reward[outcome] == reward
            and self.terminated[outcome] == terminated
        ):
            outcome = self.older[outcome]
        if outcome == NONE:
            outcome, self.size = self.size, self.size + 1
            self.older[outcome], self.newest[row] = self.newest[row], outcome
            self.row[outcome], self.reward[outcome] = row, reward
            self.next_state[outcome], self.terminated[outcome] = next_state, terminated
        self.tries[row] += 1
        self.count[outcome] += 1
        return outcome

    def simulate(self, rng: Generator) -> tuple[int, int, float, int, bool]:
        """A step from a state and action that were tried, with the odds seen so far."""
        row = self.row[any_of(self.size, rng)]
        outcome = self.newest[row]
        if self.older[outcome] != NONE:
            draw = rng.random() * self.tries[row]
            while draw >= self.count[outcome]:
                draw -= self.count[outcome]
                outcome = self.older[outcome]
        state, action = divmod(row, self.n_actions)
        return (
            state,
            action,
            self.reward[outcome],
            self.next_state[outcome],
            self.terminated[outcome],
        )

    def table(self, untried_reward: float) -> Table:
        """The model as an MDP, in which an untried action ends the episode with that reward."""
        untried, seen = np.flatnonzero(self.tries == 0), slice(self.size)
        rows = np.append(self.row[seen], untried)
        order = rows.argsort(kind="stable")

        def column(known: np.ndarray, unknown: float) -> np.ndarray:
            return np.append(known, np.full(len(untried), unknown, known.dtype))[order]

        return Table(
            self.n_states,
            actions=tuple(map(str, range(self.n_actions))),
            indptr=np.append(0, np.bincount(rows).cumsum()),
            probability=column(self.count[seen] / self.tries[self.row[seen]], 1.0),
            next_state=column(self.next_state[seen], 0),
            reward=column(self.reward[seen], untried_reward),
            terminated=column(self.terminated[seen], True),
            penalty=np.zeros(len(rows), bool),
            start_probability=np.full(self.n_states, 1 / self.n_states),
            start_state=np.arange(self.n_states),
        )
