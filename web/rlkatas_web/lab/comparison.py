"""What an agent has learned, beside the exact answer."""

from functools import cached_property
from typing import Any

import numpy as np

from rlkatas import Flags, Floats, Ints, Score, Table
from rlkatas.runner import measures
from rlkatas.runner.run import Run
from rlkatas.runner.snapshots import Snapshot
from rlkatas.solver.mistakes import Mistakes
from rlkatas.solver.optimal import optimum
from rlkatas.solver.scores import TOLERANCE, best_policy, optimal_value, scale
from rlkatas.tables.table import per_table

RIGHT, WRONG_ELSEWHERE, WRONG = range(3)  # the second is in a state that the policy never reaches


@per_table
def optimal_action_values(table: Table) -> Floats:
    q = table.action_values(optimum(table, table.gamma).values, table.gamma)
    return q if table.legal is None else np.where(table.legal, q, -np.inf)


@per_table
def losses(table: Table) -> Floats:
    """What each action loses beside the best, with 0 for what may be only rounding."""
    q = optimal_action_values(table)
    if optimal_value(table) is None:
        return np.zeros_like(q)
    best = q.max(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        return np.where(best - q > TOLERANCE * np.maximum(np.abs(best), scale(table)), best - q, 0)


def _only_row(q: Floats | None) -> dict[str, Any]:
    """A task with a single state is drawn by its action values."""
    return {"action_values": q[0].tolist()} if q is not None and len(q) == 1 else {}


def _holds_values(table: Floats, estimates: Floats | None, policy: Ints) -> bool:
    """A stochastic policy's table may hold preferences, which are no estimates of any return."""
    if policy.ndim == 1:
        return True
    return estimates is not None and np.array_equal(estimates, table.max(axis=1))


class Comparison:
    """A run as it stands. An agent that only predicts is held to its own policy's values."""

    def __init__(self, run: Run, score: Score) -> None:
        self._run, self._score, self._table = run, score, run.table
        q, estimates = Snapshot.of(run, score.policy).q, measures.estimates(run)
        if q is not None and not _holds_values(q, estimates, score.policy):
            q = None
        self.q, self.values = q, None if q is None else q.max(axis=1)
        if estimates is not None:
            self.values = estimates.copy()  # the agent goes on changing its own

    @cached_property
    def actions(self) -> Ints:
        """The likeliest, where the policy is stochastic."""
        policy = self._score.policy
        return policy if policy.ndim == 1 else policy.argmax(axis=1)

    def exact(self) -> dict[str, Any]:
        table = self._table
        if self._run.agent.predicts:
            return {"values": self._score.values.tolist(), "actions": None}
        values = optimum(table, table.gamma).values
        side = {"values": values.tolist(), "actions": best_policy(table).tolist()}
        return side | _only_row(optimal_action_values(table))

    def learned(self) -> dict[str, Any]:
        values = None if self.values is None else self.values.tolist()
        if self._run.agent.predicts:
            return {"values": values, "actions": None, "marks": None}
        actions = np.where(self._is_decided, self.actions, -1)
        side = {"values": values, "actions": actions.tolist(), "marks": self._marks().tolist()}
        return side | _only_row(self.q) | {"is_stochastic": self._score.policy.ndim == 2}

    def of_state(self, state: int) -> list[dict[str, Any]]:
        """Each legal action's learned and exact value."""
        table, policy = self._table, self._score.policy
        if self._run.agent.predicts:
            return []
        return [
            {
                "action": action,
                "learned": None if self.q is None else float(self.q[state, action]),
                "probability": float(policy[state, action]) if policy.ndim == 2 else None,
                "exact": float(optimal_action_values(table)[state, action]),
                "loss": float(losses(table)[state, action]),
            }
            for action in range(table.n_actions)
            if table.is_legal(state, action)
        ]

    def mistake_in(self, state: int) -> str | None:
        """In words. An action that ties can still be a mistake, if it leads round in circles."""
        if self._run.agent.predicts:
            return None
        mistakes = Mistakes(self._score)
        places = np.flatnonzero(mistakes.states == state)
        if not len(places):
            return None
        mistake = mistakes[int(places[0])]
        return f"Here it{str(mistake).removeprefix(mistake.description + ':')}"

    @cached_property
    def _is_decided(self) -> Flags:
        """False where a stochastic policy has no likeliest action."""
        policy = self._score.policy
        if policy.ndim == 1:
            return np.ones(len(policy), bool)
        return np.asarray((policy == policy.max(axis=1, keepdims=True)).sum(axis=1) == 1)

    def _marks(self) -> Ints:
        """Only the action that is drawn gets a mark."""
        table, mistakes = self._table, Mistakes(self._score)
        loses = losses(table)[np.arange(table.n_states), self.actions] > 0
        marks = np.where(loses, WRONG_ELSEWHERE, RIGHT)
        is_drawn = (mistakes.taken == self.actions[mistakes.states]) | loses[mistakes.states]
        marks[mistakes.states[is_drawn]] = WRONG
        return np.where(self._is_decided & measures.in_play(table), marks, RIGHT)
