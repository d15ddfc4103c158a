"""Optimal values and policies with no step limit, at any gamma up to and including 1.

At gamma 1 a policy has a value if it surely ends, or comes to rest where every reward is 0.
The methods here begin with such a policy and change an action only for a strictly better one,
which keeps it such a policy. That is why they neither hang nor cycle on ties.
"""

from typing import Literal

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.solver import graph
from rlkatas.solver.horizon import sweeps
from rlkatas.solver.improvement import evaluate, policy_iteration, rounding
from rlkatas.solver.proper import proper_policy, resting_rows, without_endless_gains
from rlkatas.solver.ties import arriving_policy, greedy_policy
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

Method = Literal["shortest-paths", "policy-iteration", "value-iteration"]

MAX_SWEEPS = 1_000_000


def best_method(table: Table, gamma: float) -> Method:
    """Shortest paths apply when nothing is left to chance and no step but the last one pays."""
    is_a_maze = table.deterministic and gamma == 1 and table.max_step_reward <= 0
    return "shortest-paths" if is_a_maze else "policy-iteration"


def optimum(table: Table, gamma: float) -> tuple[Floats, Ints]:
    """What `optimise` gives, computed once per table."""
    if gamma not in table.optima:
        table.optima[gamma] = optimise(table, gamma)
    found: tuple[Floats, Ints] = table.optima[gamma]
    return found


def optimise(table: Table, gamma: float, method: Method | None = None) -> tuple[Floats, Ints]:
    """The optimal values, and a policy that earns them and ends the episode where it can.

    A state is worth inf if it can gain for ever, and -inf if it cannot help losing for ever.
    """
    method = method or best_method(table, gamma)
    if method == "shortest-paths":
        if best_method(table, gamma) != method:
            raise RlkatasError(
                "Shortest paths need gamma 1 and a deterministic table where only endings pay."
            )
        values = _shortest_paths(table, resting_rows(table, gamma))
        return values, greedy_policy(table, values, gamma)
    table, endless = without_endless_gains(table, gamma)
    policy = proper_policy(table, gamma)
    if method == "value-iteration":
        values = _value_iteration(table, evaluate(table, policy, gamma), gamma)
        policy = arriving_policy(table, values, gamma)
    # After value iteration this only confirms the policy, and makes its values exact.
    values, policy = policy_iteration(table, policy, gamma)
    quick = greedy_policy(table, values, gamma)
    # Over very long episodes, differences too small to tell from ties can add up.
    holds_up = evaluate(table, quick, gamma) >= values - 1000 * rounding(table, values, policy)
    return np.where(endless, np.inf, values), quick if holds_up.all() else policy


def _shortest_paths(table: Table, resting: Flags) -> Floats:
    """Dijkstra's algorithm. A path has one ending, so a fee on endings removes negative costs."""
    fee = table.reward.max(where=table.terminated, initial=0.0)
    cost = -table.reward
    cost[table.terminated] += fee
    values: Floats = fee - graph.distances_to(table, table.terminated, cost=cost)
    if resting.any():
        values = np.maximum(values, -graph.distances_to(table, resting, cost=cost))
    return values


def _value_iteration(table: Table, values: Floats, gamma: float) -> Floats:
    """Back up until no value moves (Bellman, 1957). From below, this is sound at gamma 1 too."""
    for _, raised in sweeps(table, values, gamma, MAX_SWEEPS):
        if (raised <= values + rounding(table, values)).all():
            break
        values = raised
    return values
