"""What counts as reaching the goal, and how hard that is."""

from dataclasses import replace

import numpy as np

from rlkatas.arrays import Flags, Policy
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.optimal import optimum
from rlkatas.solver.scores import TOLERANCE, best_policy
from rlkatas.tables.table import Table, per_table


@per_table
def goals(table: Table) -> Flags:
    """The endings that pay as much as any that the optimal policy can meet.

    An ending that it would avoid if it could, such as a hole or a crash, is not a goal.
    """
    policy = best_policy(table)
    chosen = (policy[:, None] == np.arange(table.n_actions)).ravel()
    met = table.spread(chosen) & graph.reachable(table.following(policy))[table.state]
    endings = np.flatnonzero(met & table.terminated)
    rewards, values = table.reward[endings], optimum(table, table.gamma)[0][table.state[endings]]
    welcome = rewards[rewards >= values - TOLERANCE * np.abs(rewards)]
    return table.terminated & (table.reward >= (welcome.max() if welcome.size else np.inf))


def chance_of_goal(table: Table, policy: Policy, steps: int | None = None) -> float:
    """The probability that the policy reaches a goal, within `steps` or ever."""
    paid_at_goal = replace(table, reward=goals(table).astype(float))
    return table.from_start(evaluate_policy(paid_at_goal, policy, 1.0, steps))


@per_table
def steps_to_goal(table: Table) -> int:
    """The fewest steps to a goal, with luck, from the furthest start that has a way there."""
    steps = graph.distances_to(table, goals(table))[table.start_state]
    return int(steps.max(where=np.isfinite(steps), initial=0))
