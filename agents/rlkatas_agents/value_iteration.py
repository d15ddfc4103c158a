"""Value iteration (Bellman, 1957; Sutton and Barto, 2018, section 4.4).

    v[state] = max over actions of the expected reward + gamma * v[next_state]

The sweeps are the solver's: see `rlkatas.solver.optimal`.
"""

from rlkatas_agents.planner import Planner


class ValueIteration(Planner):
    """Backs up every state's best value until none changes."""

    compilable = runs_on_lists = True
    method = "value-iteration"
