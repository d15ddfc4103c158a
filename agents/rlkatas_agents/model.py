"""A model of the environment, made only from what the agent has seen."""

import numpy as np
from numpy.random import Generator

from rlkatas import Table, Task

NONE = -1


class ModelLearner:
    """Counts each distinct outcome of each state and action.

    Outcomes are numbered as they are first seen. Those of one row, `state * n_actions + action`,
    form a chain: `newest[row]`, then `older[outcome]`, until NONE.
    """

    def start_model(self, task: Task) -> None:
        self.n_states, self.n_actions = task.n_states, task.n_actions
        self.tries = np.zeros(task.n_states * task.n_actions, np.int64)
        self.newest = np.full(len(self.tries), NONE, np.int32)
        self.n_seen = 0
        self.older = np.zeros(task.n_transitions, np.int32)
        self.seen_count = np.zeros(task.n_transitions, np.int64)
        self.seen_row = np.zeros(task.n_transitions, np.int32)
        self.seen_reward = np.zeros(task.n_transitions)
        self.seen_next = np.zeros(task.n_transitions, np.int32)
        self.seen_end = np.zeros(task.n_transitions, bool)

    def remember(self, state: int, action: int, reward: float, after: int, ended: bool) -> int:
        """Count one step, and return the number of its outcome."""
        row = state * self.n_actions + action
        outcome: int = self.newest[row]
        while outcome != NONE and not (
            self.seen_next[outcome] == after
            and self.seen_reward[outcome] == reward
            and self.seen_end[outcome] == ended
        ):
            outcome = self.older[outcome]
        if outcome == NONE:
            outcome, self.n_seen = self.n_seen, self.n_seen + 1
            self.older[outcome], self.newest[row] = self.newest[row], outcome
            self.seen_row[outcome], self.seen_reward[outcome] = row, reward
            self.seen_next[outcome], self.seen_end[outcome] = after, ended
        self.tries[row] += 1
        self.seen_count[outcome] += 1
        return outcome

    def recall(self, row: int, rng: Generator) -> int:
        """One of the row's outcomes, as likely as it has been so far."""
        outcome: int = self.newest[row]
        if self.older[outcome] != NONE:
            draw = rng.random() * self.tries[row]
            while draw >= self.seen_count[outcome]:
                draw -= self.seen_count[outcome]
                outcome = self.older[outcome]
        return outcome

    def model_table(self, untried_reward: float) -> Table:
        """The model as a table, in which an untried action ends the episode with that reward."""
        untried, seen = np.flatnonzero(self.tries == 0), slice(self.n_seen)
        rows = np.append(self.seen_row[seen], untried)
        order = rows.argsort(kind="stable")

        def column(known: np.ndarray, unknown: float) -> np.ndarray:
            return np.append(known, np.full(len(untried), unknown, known.dtype))[order]

        return Table(
            self.n_states,
            actions=tuple(map(str, range(self.n_actions))),
            first=np.append(0, np.bincount(rows).cumsum()),
            probability=column(self.seen_count[seen] / self.tries[self.seen_row[seen]], 1.0),
            next_state=column(self.seen_next[seen], 0),
            reward=column(self.seen_reward[seen], untried_reward),
            terminated=column(self.seen_end[seen], True),
            penalty=np.zeros(len(rows), bool),
            start_probability=np.full(self.n_states, 1 / self.n_states),
            start_state=np.arange(self.n_states),
        )
