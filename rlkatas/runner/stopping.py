"""When to score a run, and when a run with no set number of episodes should stop.

All of it counts steps, never seconds, so the same seed stops at the same place everywhere.
"""

import math
from typing import Literal, NamedTuple

import numpy as np

from rlkatas.base.arrays import Policy
from rlkatas.base.wording import number
from rlkatas.runner.measures import in_play, root_mean_square, value_error
from rlkatas.runner.run import Run, policy_of
from rlkatas.runner.snapshots import Snapshot
from rlkatas.solver.goals import chance_of_goal, goals
from rlkatas.solver.scores import Score, best_policy, shared_score
from rlkatas.solver.sizes import is_small
from rlkatas.tables.table import Table
from rlkatas_registry import Agent

Reason = Literal["episodes", "optimal", "converged", "plateau", "budget", "endless", "interrupted"]

NEVER_LEARNS = 100  # episodes to run for an agent that has no learn()
CONVERGED = 0.01  # a predictor's value error, as a share of the values' own root mean square


class Checkpoint(NamedTuple):
    """The policy's objective at one point of a run. Where that is not finite, its return."""

    episodes: int
    steps: int
    value: float | None
    greedy_return: float | None

    def __str__(self) -> str:
        if self.value is not None:
            return f"scored {number(self.value)}"
        if self.greedy_return is None:
            return "could loop for ever"
        return f"earned {number(self.greedy_return)} within the step limit"


def learns(agent: Agent) -> bool:
    return type(agent).learn is not Agent.learn


def sweep_of(table: Table) -> int:
    """About how many steps it takes for rewards to spread through a table of this size."""
    return round(table.n_rows * math.sqrt(table.n_states))


def usual_budget(table: Table) -> int:
    """The most steps that a run with no set number of episodes takes."""
    return min(max(10_000_000, 20 * sweep_of(table)), 1_000_000_000)


def usual_length(table: Table) -> float:
    """A guess at the steps of a run with no set number of episodes, for choosing an engine."""
    return sweep_of(table) if not table.is_stochastic else 300 * table.n_transitions


def patience(table: Table) -> int:
    """The fewest steps after which a run can be said to have stopped improving."""
    if not table.is_stochastic:
        return max(100_000, 20 * table.n_rows)
    return max(2_000_000, 300 * table.n_rows)


class Monitor:
    """Scores a run at growing intervals. The agent is told nothing."""

    def __init__(self, run: Run, budget: int | None = None) -> None:
        self.run, self.budget = run, budget or usual_budget(run.table)
        self.checkpoints: list[Checkpoint] = []
        self.steps_to_optimal: int | None = None
        self.snapshots: list[Snapshot] = []
        """The run when half and three quarters of its episodes, or of its budget, were done."""
        self.measured: dict[str, list[float]] = {}
        self.measured_at: list[int] = []
        """The episodes after which each of the measures was taken."""
        self._score = Score(run.table, np.empty(0))
        self._best, self._improved_at, self._changed_at = (-math.inf, -math.inf), 0, 0

    def next_scoring(self) -> int:
        """The step at which to think of stopping next. Scoring is a small share of the work."""
        table, steps = self.run.table, self.run.steps
        if not table.is_stochastic:
            return steps + max(steps // 10, table.n_rows // 4, 100)
        return steps + max(steps // 10, table.n_transitions * (1 if is_small(table) else 10), 1000)

    def next_look(self) -> int:
        """The step at which to look for the optimum next, so as to date it to within a tenth."""
        return self.run.steps + max(self.run.steps // 10, self.run.table.n_rows // 32, 1)

    def score(self) -> Score:
        """The policy as it stands. Its figures are computed only if they are read."""
        run = self.run
        policy = policy_of(run.agent, run.name, run.table)
        if not np.array_equal(policy, self._score.policy):
            self._score = shared_score(run.table, policy)
        return self._score

    def look_for_optimum(self) -> Score:
        score = self.score()
        if self.steps_to_optimal is None and score.optimal:
            self.steps_to_optimal = self.run.steps
        return score

    def reason_to_stop(self) -> Reason | None:
        """Score the run, and say why it should stop, if it should."""
        run, score = self.run, self.look_for_optimum()
        if run.agent.predicts:
            return self._reason_to_stop_predicting(score)
        limited = score.greedy_return if score.objective is None else None
        self.checkpoints.append(Checkpoint(run.episodes, run.steps, score.objective, limited))
        if score.optimal:
            return "optimal"
        self._note_progress(score)
        if self._has_stopped_improving(score):
            return "plateau"
        return "budget" if run.steps >= self.budget else None

    def _reason_to_stop_predicting(self, score: Score) -> Reason | None:
        error, steps = value_error(self.run, score), self.run.steps
        if error is not None and error <= CONVERGED * root_mean_square(
            score.values[in_play(self.run.table)]
        ):
            return "converged"
        if error is not None and error < 0.98 * -self._best[0]:
            self._best, self._improved_at = (-error, 0.0), steps
        if steps >= max(patience(self.run.table), 4 * self._improved_at):
            return "plateau"
        return "budget" if steps >= self.budget else None

    def _note_progress(self, score: Score) -> None:
        steps = self.run.steps
        if len(self.checkpoints) == 1 or not np.array_equal(score.policy, self._last_policy):
            self._changed_at = steps
        self._last_policy: Policy = score.policy
        if len(self.snapshots) < 2 and steps >= self.budget * (2 + len(self.snapshots)) // 4:
            self.snapshots.append(Snapshot.of(self.run, score.policy))
        if self._shifted(score, -1) > self._best:
            self._best, self._improved_at = score.rank, steps

    def _has_stopped_improving(self, score: Score) -> bool:
        run, table = self.run, self.run.table
        if not learns(run.agent) and self._changed_at == self.checkpoints[0].steps:
            return run.episodes >= NEVER_LEARNS or run.steps >= patience(table)
        if run.steps < max(patience(table), 2 * self._improved_at):
            return False
        if run.steps >= 4 * self._changed_at:
            return True
        # A policy that is still changing may be passing through a bad patch, or may not have
        # found the way yet: in a long maze the score stays flat until the moment that it does.
        if score.objective is None or self._shifted(score, +1) < self._best:
            return False
        if table.is_stochastic and score.optimal_value is not None:
            return score.optimal_value - score.objective <= 0.005 * abs(score.optimal_value)
        if not goals(table).any():
            return True
        chances = (chance_of_goal(table, p) for p in (score.policy, best_policy(table)))
        return next(chances) > 0.99 * next(chances)

    def _shifted(self, score: Score, sign: int) -> tuple[float, ...]:
        """The rank, give or take what is only noise."""
        noise = 0.0 if not self.run.table.is_stochastic else 1e-3
        return tuple(x + sign * noise * abs(x) if math.isfinite(x) else x for x in score.rank)
