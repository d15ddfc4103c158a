"""The measurements on which the causes of a shortfall rest."""

from dataclasses import replace

import numpy as np

from rlkatas.base.arrays import Flags, Ints
from rlkatas.runner.run import Run
from rlkatas.runner.snapshots import Snapshot
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.horizon import best_of
from rlkatas.solver.improvement import TIE
from rlkatas.solver.mistakes import Mistakes
from rlkatas.solver.optimal import optimum
from rlkatas.solver.policies import with_exploration
from rlkatas.solver.scores import Score, best_policy
from rlkatas.tables.table import Table
from rlkatas_registry import Agent


def favoured_at(table: Table, gamma: float, mistakes: Mistakes) -> tuple[Flags, Flags]:
    """The mistakes that are right at this gamma: by beating the better action, and by a tie."""
    q = table.action_values(optimum(table, gamma).values, gamma)[mistakes.states]
    each, best = np.arange(len(q)), best_of(q)
    is_finite = np.isfinite(best)
    least = best - TIE * np.abs(np.where(is_finite, best, 0.0))
    is_right = is_finite & (q[each, mistakes.taken] >= least)
    ties = is_right & (q[each, mistakes.better] >= least)
    return is_right & ~ties, ties


def noise_behind(run: Run, alpha: float, mistakes: Mistakes) -> float | None:
    """The noise that a constant alpha leaves in the values, if it explains most of the mistakes.

    A moving average keeps sqrt(alpha / (2 - alpha)) of the standard deviation of its targets.
    That is the whole story only once it has had time to forget where it began.
    """
    table, states = run.table, mistakes.states
    values = optimum(table, table.gamma).values
    if not table.is_stochastic or not np.isfinite(values[table.start_state]).all():
        return None
    q = table.action_values(values, table.gamma)
    with np.errstate(invalid="ignore"):
        targets = table.reward + table.gamma * np.where(
            table.terminated, 0, values[table.next_state]
        )
        squares = (targets - table.spread(q)) ** 2
        noisy = 0.0 if table.noise is None else table.noise**2
        variance = (table.mean_by_row(squares) + noisy).reshape(q.shape)
    both = variance[states, mistakes.taken] + variance[states, mistakes.better]
    noise = np.sqrt(alpha / (2 - alpha) * both)
    gaps = q[states, mistakes.better] - q[states, mistakes.taken]
    forgotten = alpha * run.visits[states] / table.n_actions >= _horizon(table)
    explained = forgotten & (gaps < 3 * noise)
    return float(np.median(noise[explained])) if explained.mean() >= 0.5 else None


def suits_an_explorer(score: Score, epsilon: float) -> bool:
    """Whether the policy beats the optimal one when both act at random a share of the time."""
    table = score.table
    ours, best = (
        Score(table, with_exploration(table, policy, epsilon))
        for policy in (score.policy, best_policy(table))
    )
    return score.value is not None and ours.rank > best.rank


def learned_exploration(agent: Agent) -> float:
    """The epsilon of an on-policy agent, whose random actions are part of what it learns."""
    epsilon = getattr(agent, "epsilon", None) if getattr(agent, "on_policy", False) else None
    return epsilon if isinstance(epsilon, float) and 0 <= epsilon <= 1 else 0.0


def is_learning(run: Run, score: Score, mistakes: Mistakes, snapshots: list[Snapshot]) -> bool:
    """Whether the run's last two quarters show progress, and not just noise."""
    first, second, last = (s.q for s in (*snapshots, Snapshot.of(run, score.policy)))
    if first is None or second is None or last is None:
        ranks = [Score(score.table, snapshot.policy).rank for snapshot in snapshots]
        return ranks[0] < ranks[1] < score.rank
    with np.errstate(invalid="ignore"):
        earlier, later = (
            np.nan_to_num(d, posinf=0, neginf=0) for d in (second - first, last - second)
        )
    # Values that only jitter undo half of each change by the next. Values that drift do not.
    drifts = (earlier * later).sum() > -0.1 * np.sqrt((earlier**2).sum() * (later**2).sum())
    moved = np.abs(later[mistakes.states]).max(axis=1)
    is_alive = (moved > 0.01 * np.nan_to_num(mistakes.costs, posinf=0)).any()
    return bool(drifts and is_alive and not stopped_trying(run, score, mistakes, snapshots))


def stopped_trying(run: Run, score: Score, mistakes: Mistakes, snapshots: list[Snapshot]) -> bool:
    """Whether, in most mistakes, the better action's value stood still, too low and behind.

    A value that is already right stands still however often its action is tried.
    """
    first, last = snapshots[0].q, Snapshot.of(run, score.policy).q
    if first is None or last is None:
        return False
    states, taken, better = mistakes.states, mistakes.taken, mistakes.better
    with np.errstate(invalid="ignore"):
        lead, lead_before = (q[states, taken] - q[states, better] for q in (last, first))
    table = score.table
    worth = optimum(table, table.gamma).values[states]
    is_left = (
        (last[states, better] == first[states, better])
        & (last[states, better] < worth)
        & (lead > 0.5 * lead_before)
        & (lead_before > 0)
    )
    return bool(is_left.mean() > 0.5)


def unseen_beyond(run: Run, mistakes: Mistakes) -> Ints:
    """The unvisited states to which the optimal policy leads from the mistakes."""
    chain = run.table.following(best_policy(run.table))
    ahead = graph.reachable(replace(chain, start_state=mistakes.states))
    return np.flatnonzero(ahead & (run.visits == 0))


def _horizon(table: Table) -> float:
    """How many steps ahead the start's value looks, on average."""
    clock = replace(table, reward=np.ones(table.n_transitions))
    return table.from_start(evaluate_policy(clock, best_policy(table), table.gamma))
