"""A model of the environment, made only from what the agent has seen."""

import numpy as np
from numpy.random import Generator

from rlkatas import Floats, Ints, Table, Task
from rlkatas.planning import optimise
from rlkatas_agents.choices import LegalActions, any_of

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
    form a linked list: `newest[row]`, then `older[outcome]`, until NONE. Where rewards are noisy,
    they do not tell outcomes apart, and each outcome keeps their mean.
    """

    def __init__(self, task: Task) -> None:
        self.n_states, self.n_actions, self.size = task.n_states, task.n_actions, 0
        self.legal, self.is_noisy = LegalActions(task), task.reward_noise > 0
        self.deterministic = task.deterministic
        self.worst_return = min(task.min_reward, 0.0) * task.n_states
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
            and (self.reward[outcome] == reward or self.is_noisy)
            and self.terminated[outcome] == terminated
        ):
            outcome = self.older[outcome]
        if outcome == NONE:
            outcome = self.place_for_new_outcome(row)
            self.row[outcome], self.reward[outcome] = row, reward
            self.next_state[outcome], self.terminated[outcome] = next_state, terminated
        self.tries[row] += 1
        self.count[outcome] += 1
        if self.is_noisy:
            self.reward[outcome] += (reward - self.reward[outcome]) / self.count[outcome]
        return outcome

    def place_for_new_outcome(self, row: int) -> int:
        """More outcomes than the task has mean that it has changed, so the last is overwritten."""
        if self.tries[row] > 0 and (self.deterministic or self.size == len(self.row)):
            return int(self.newest[row])
        outcome, self.size = self.size, self.size + 1
        self.older[outcome], self.newest[row] = self.newest[row], outcome
        return outcome

    def expected_target(self, row: int, v: Floats, gamma: float) -> float:
        """The mean of reward + gamma * v[next_state] over a tried row's outcomes."""
        total, outcome = 0.0, self.newest[row]
        while outcome != NONE:
            future = 0.0 if self.terminated[outcome] else v[self.next_state[outcome]]
            total += self.count[outcome] * (self.reward[outcome] + gamma * future)
            outcome = self.older[outcome]
        return float(total / self.tries[row])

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

    def best_policy(self, gamma: float) -> Ints:
        """The optimal policy of the model, relying on nothing that is untried."""
        return self.legal.enforce(optimise(self.table(self.worst_return), gamma)[1])

    def table(self, untried_reward: float) -> Table:
        """The model as an MDP, in which an untried action ends the episode with that reward.

        An illegal action goes nowhere, and costs more.
        """
        untried, seen = np.flatnonzero(self.tries == 0), slice(self.size)
        rows = np.append(self.row[seen], untried)
        order = rows.argsort(kind="stable")

        states, actions = np.divmod(untried, self.n_actions)
        is_legal = self.legal.mask[states if self.legal.is_masked else 0, actions]
        penalty = self.reward[seen].min(initial=min(untried_reward, 0.0)) - 1

        def column(known: np.ndarray, unknown: float | np.ndarray) -> np.ndarray:
            return np.append(known, np.full(len(untried), unknown, known.dtype))[order]

        return Table(
            self.n_states,
            actions=tuple(map(str, range(self.n_actions))),
            indptr=np.append(0, np.bincount(rows).cumsum()),
            probability=column(self.count[seen] / self.tries[self.row[seen]], 1.0),
            next_state=column(self.next_state[seen], np.where(is_legal, 0, states)),
            reward=column(self.reward[seen], np.where(is_legal, untried_reward, penalty)),
            terminated=column(self.terminated[seen], is_legal),
            penalty=np.zeros(len(rows), bool),
            start_probability=np.full(self.n_states, 1 / self.n_states),
            start_state=np.arange(self.n_states),
        )
