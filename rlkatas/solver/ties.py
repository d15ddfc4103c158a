"""From optimal values to an optimal policy. At gamma 1, not every greedy policy is one."""

from dataclasses import replace

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.solver import graph
from rlkatas.solver.horizon import best_of
from rlkatas.solver.improvement import rounding
from rlkatas.solver.methods import best_method, solve_by
from rlkatas.solver.proper import resting_rows
from rlkatas.tables.cutting import without_rows
from rlkatas.tables.table import Table


def arriving_policy(table: Table, values: Floats, gamma: float) -> Ints:
    """Among equally good actions, choose those that end the episode instead of looping."""
    q = table.action_values(values, gamma)
    greedy, tied = q.argmax(axis=1), _tied(table, q, values)
    del q  # it can be hundreds of megabytes
    if gamma == 1 and table.max_step_reward < -rounding(table, values).max():
        return np.asarray(greedy)  # every step costs, so no loop is among the best
    policy, arrives = graph.surely_reaching(table, table.terminated, tied)
    rests = resting_rows(table, gamma) & np.repeat(
        np.abs(values) <= rounding(table, values), table.n_actions
    )
    if not arrives.all() and rests.any():
        to_rest, settles = graph.surely_reaching(
            table, table.terminated | table.spread(rests), tied
        )
        greedy = np.where(settles, to_rest, greedy)
    return np.where(arrives, policy, greedy)


def greedy_policy(table: Table, values: Floats, gamma: float) -> Ints:
    """A policy that is greedy on the values. Among ties it ends soonest on average."""
    arriving = arriving_policy(table, values, gamma)
    if table.deterministic:
        return arriving
    tied = _tied(table, table.action_values(values, gamma), values)
    if tied.sum() == table.n_states:
        return arriving
    clock = without_rows(replace(table, reward=np.full(table.n_transitions, -1.0)), ~tied)
    steps, quickest = solve_by(best_method(clock, 1.0), clock, 1.0)
    return arriving if quickest is None else np.where(np.isfinite(steps), quickest, arriving)


def _tied(table: Table, q: Floats, values: Floats) -> Flags:
    return (q >= (best_of(q) - rounding(table, values, q.argmax(axis=1)))[:, None]).ravel()
