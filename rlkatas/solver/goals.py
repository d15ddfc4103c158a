"""What counts as reaching the goal, and how hard that is."""

from dataclasses import replace

import numpy as np

from rlkatas.base.arrays import Flags, Policy
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.optimal import optimum
from rlkatas.solver.scores import best_policy, optimal_value
from rlkatas.tables.table import Table, per_table


@per_table
def goals(table: Table) -> Flags:
    """The endings that pay as much as one that the optimal policy is glad to meet.

    An ending that loses half of the value at hand, as a hole or a crash does, is not a goal. Nor is
    any, if most of the optimal value comes from the steps on the way.
    """
    policy = best_policy(table)
    chosen = (policy[:, None] == np.arange(table.n_actions)).ravel()
    met = table.spread(chosen) & graph.reachable(table.following(policy))[table.state]
    endings = np.flatnonzero(met & table.terminated)
    rewards, values = (
        table.reward[endings],
        optimum(table, table.gamma).values[table.state[endings]],
    )
    with np.errstate(invalid="ignore"):
        welcome = rewards[rewards >= values - np.abs(values) / 2]
    welcome = welcome[welcome > 0] if (welcome > 0).any() else welcome
    found: Flags = table.terminated & (table.reward >= welcome.min(initial=np.inf))
    if found.any() and table.max_step_reward > 0:
        return found & (2 * value_from(table, found) >= (optimal_value(table) or 0.0))
    return found


def value_from(table: Table, transitions: Flags) -> float:
    """The part of the optimal value that these transitions pay."""
    only_these = replace(table, reward=table.reward * transitions)
    return table.from_start(evaluate_policy(only_these, best_policy(table), table.gamma))


def chance_of_goal(table: Table, policy: Policy, steps: int | None = None) -> float:
    """The probability that the policy reaches a goal, within `steps` or ever."""
    paid_at_goal = replace(table, reward=goals(table).astype(float))
    return table.from_start(evaluate_policy(paid_at_goal, policy, 1.0, steps))


@per_table
def steps_to_goal(table: Table) -> int:
    """The fewest steps to a goal, with luck, from the furthest start that has a way there."""
    steps = graph.distances_to(table, goals(table))[table.start_state]
    return int(steps.max(where=np.isfinite(steps), initial=0))
