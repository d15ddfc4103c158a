"""Value iteration (Bellman, 1957; Sutton and Barto, 2018, section 4.4)."""

import numpy as np

from rlkatas import Floats, Table
from rlkatas.planning import evaluate, proper_policy
from rlkatas_agents.planner import Planner


class ValueIteration(Planner):
    """Applies the Bellman optimality backup to every state until no value changes."""

    compilable = True

    def optimal_values(self, table: Table, gamma: float) -> Floats:
        # Starting from a real policy's values, and not from 0, makes this sound at gamma 1 too.
        values = evaluate(table, proper_policy(table, gamma), gamma)
        while True:
            q = table.action_values(
                values, gamma
            )  # the mean of reward + gamma * values[next_state]
            updated = np.maximum(values, q.max(axis=1))
            if np.allclose(updated, values, rtol=1e-15, atol=0):
                return np.asarray(updated)
            values = updated
