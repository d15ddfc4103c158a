"""When to score a run, and when a run with no set number of episodes should stop.

All of it counts steps, never seconds, so the same seed stops at the same place everywhere.
"""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from rlkatas.arrays import Policy
from rlkatas.runner.run import Run, policy_of
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.scores import Score, score
from rlkatas.tables.table import Table
from rlkatas_registry import Agent

Reason = Literal["episodes", "optimal", "plateau", "budget", "endless", "interrupted"]

NEVER_LEARNS = 100  # episodes to run for an agent that has no learn()


def sweep_of(table: Table) -> int:
    """About how many steps it takes for rewards to spread through a table of this size."""
    return round(table.n_rows * math.sqrt(table.n_states))


def usual_budget(table: Table) -> int:
    """The most steps that a run with no set number of episodes takes."""
    return min(max(10_000_000, 20 * sweep_of(table)), 1_000_000_000)


def usual_length(table: Table) -> float:
    """A guess at the steps of a run with no set number of episodes, for choosing an engine."""
    return sweep_of(table) if table.deterministic else 1.5 * patience(table)


def patience(table: Table) -> int:
    """The fewest steps after which a run can be said to have stopped improving."""
    return (
        max(100_000, 20 * table.n_rows) if table.deterministic else max(500_000, 300 * table.n_rows)
    )


class Scorekeeper:
    """Scores a run at growing intervals. The agent is told nothing."""

    def __init__(self, run: Run, budget: int | None = None) -> None:
        self.run, self.budget = run, budget or usual_budget(run.table)
        self.scores: list[tuple[int, int, float | None]] = []
        """(episodes, steps, greedy return) at each scoring."""
        self.steps_to_optimal: int | None = None
        self._policy: Policy = np.empty(0)
        self._score = Score(None, None)
        self._best, self._improved_at, self._changed_at = -math.inf, 0, 0

    def next_scoring(self) -> int:
        """The step at which to score next. Scoring is kept to a small share of the work."""
        table, steps = self.run.table, self.run.steps
        if table.deterministic:
            return steps + max(steps // 10, table.n_rows // 4, 100)
        return steps + max(steps // 5, table.n_states * (table.max_steps or 200) // 20, 1000)

    def score(self) -> tuple[Policy, Score]:
        """The policy as it stands, and its exact score."""
        run = self.run
        policy = policy_of(run.agent, run.name, run.table)
        if not np.array_equal(policy, self._policy):
            self._policy, self._score, self._changed_at = (
                policy,
                score(run.table, policy),
                run.steps,
            )
        earned = self._score.greedy_return
        if earned is not None and earned > self._best + self._noise(earned):
            self._best, self._improved_at = earned, run.steps
        if self._score.optimal and self.steps_to_optimal is None:
            self.steps_to_optimal = run.steps
        if not self.scores or self.scores[-1][1] != run.steps:
            self.scores.append((run.episodes, run.steps, earned))
        return self._policy, self._score

    def reason_to_stop(self) -> Reason | None:
        """Score the run, and say why it should stop, if it should."""
        if self.score()[1].optimal:
            return "optimal"
        if self._has_stopped_improving():
            return "plateau"
        return "budget" if self.run.steps >= self.budget else None

    def _has_stopped_improving(self) -> bool:
        run, earned = self.run, self._score.greedy_return
        if type(run.agent).learn is Agent.learn and self._changed_at == self.scores[0][1]:
            return run.episodes >= NEVER_LEARNS or run.steps >= patience(run.table)
        if run.steps < max(patience(run.table), 2 * self._improved_at):
            return False
        if run.steps >= 4 * self._changed_at:
            return True
        # A policy that is still changing may be passing through a bad patch, or may not have
        # found the way yet: in a long maze the score stays flat until the moment that it does.
        if earned is None or earned < self._best - self._noise(earned):
            return False
        return self._chance_of_goal() > (1 - 1e-9 if run.table.deterministic else 0.01)

    def _chance_of_goal(self) -> float:
        table = self.run.table
        paid_at_goal = replace(table, reward=graph.goals(table).astype(float))
        return table.from_start(evaluate_policy(paid_at_goal, self._policy, 1.0, table.max_steps))

    def _noise(self, earned: float) -> float:
        return 0.0 if self.run.table.deterministic else 1e-3 * abs(earned)
