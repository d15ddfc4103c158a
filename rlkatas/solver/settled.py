"""At gamma 1, the states whose values follow from the table's graph alone."""

from typing import NamedTuple

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.solver import graph
from rlkatas.solver.proper import resting_rows
from rlkatas.tables.table import Table


class Settled(NamedTuple):
    """`values` and `policy` hold for `states` alone."""

    states: Flags
    values: Floats
    policy: Ints


def settle(table: Table) -> Settled:
    """Sure wins, which get the best ending for nothing, and sure losses, which pay for ever."""
    values, policy = np.zeros(table.n_states), np.zeros(table.n_states, np.int64)
    wins = losses = np.zeros(table.n_states, bool)
    lowest, best = table.reward_range
    if table.max_step_reward == 0 < best:
        prizes = table.terminated & (table.reward == best)
        is_free = ~table.any_by_row(~prizes & (table.terminated | (table.reward != 0)))
        policy, wins = graph.surely_reaching(table, prizes, is_free)
    if lowest < 0:
        ends = table.terminated | table.spread(resting_rows(table, 1.0))
        losses = ~graph.surely_reaching(table, ends, np.ones(table.n_rows, bool))[1]
    values[wins], values[losses] = best, -np.inf
    return Settled(wins | losses, values, policy)
