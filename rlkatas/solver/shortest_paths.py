"""The optimal values of a maze: a deterministic, undiscounted table in which only endings pay."""

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.solver import graph
from rlkatas.solver.proper import resting_rows
from rlkatas.tables.table import Table


def is_a_maze(table: Table, gamma: float) -> bool:
    return table.deterministic and gamma == 1 and table.max_step_reward <= 0


def shortest_paths(table: Table) -> Floats:
    """Dijkstra's algorithm. A path has one ending, so a fee on endings removes negative costs."""
    fee = max(table.reward_range[1], 0.0)
    cost = -table.reward
    cost[table.terminated] += fee
    values: Floats = fee - graph.distances_to(table, table.terminated, cost=cost)
    if table.max_step_reward == 0 and (resting := resting_rows(table, 1.0)).any():
        values = np.maximum(values, -graph.distances_to(table, resting, cost=cost))
    return values
