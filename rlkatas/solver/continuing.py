"""Cut a continuing task, which need never end, into episodes."""

import math

import numpy as np

from rlkatas.base.options import LONGEST_EPISODE
from rlkatas.solver import graph
from rlkatas.solver.optimal import optimum
from rlkatas.solver.sizes import is_small
from rlkatas.tables.table import Table, per_table

WEIGHT_LEFT = 1e-3  # of the rewards after the cut
SHORTEST = 100


def episode_length(table: Table) -> int | None:
    """A step limit, if the task is discounted and its optimal policy may go on for ever.

    It leaves time to reach any state, and then for the discount to make the rest negligible.
    """
    if table.gamma == 1:
        return None
    if table.terminated.any():
        chain = table.following(optimum(table, table.gamma).policy)
        if not (graph.reachable(chain) & graph.never_ends(chain)).any():
            return None
    steps = graph.steps_from_start(table)
    horizon = math.log(WEIGHT_LEFT) / math.log(table.gamma) if table.gamma else 1
    furthest = steps[steps < math.inf].max()
    return min(max(SHORTEST, math.ceil(furthest + horizon)), LONGEST_EPISODE)


@per_table
def can_loop(table: Table) -> bool:
    """Whether some policy can go on for ever. It is found out only where defaults need it."""
    if table.gamma < 1 or table.max_step_reward < 0 or not is_small(table):
        return True
    rows = np.ones(table.n_rows, bool) if table.legal is None else table.legal.ravel()
    return bool(graph.end_components(table, rows).any())
