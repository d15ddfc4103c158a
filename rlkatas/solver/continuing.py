"""Cut a continuing task, which need never end, into episodes."""

import math

from rlkatas.base.options import LONGEST_EPISODE
from rlkatas.solver import graph
from rlkatas.solver.optimal import optimum
from rlkatas.tables.table import Table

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
