"""Policy iteration (Howard, 1960; Sutton and Barto, 2018, section 4.3)."""

import numpy as np

from rlkatas import Floats, Table
from rlkatas.planning import evaluate, proper_policy, rounding
from rlkatas_agents.planner import Planner


class PolicyIteration(Planner):
    """Evaluates a policy and improves it, in turn, until no action is better."""

    compilable = True

    def optimal_values(self, table: Table, gamma: float) -> Floats:
        policy = proper_policy(table, gamma)
        while True:
            values = evaluate(table, policy, gamma)
            q = table.action_values(values, gamma)
            best = q.argmax(axis=1)
            # Changing only for a strict gain keeps it from cycling among ties.
            improves = (q.max(axis=1) > values + rounding(table, values, best)) & (best != policy)
            if not improves.any():
                return values
            policy = np.where(improves, best, policy)
