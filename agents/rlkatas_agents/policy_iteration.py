"""Policy iteration (Howard, 1960; Sutton and Barto, 2018, section 4.3).

    v = the exact value of the policy
    policy[state] = the action with the best expected reward + gamma * v[next_state]

The rounds are the solver's: see `rlkatas.solver.optimal`.
"""

from rlkatas_agents.planner import Planner


class PolicyIteration(Planner):
    """Evaluates a policy and improves it until no action is better."""

    compilable = runs_on_lists = True
    method = "policy-iteration"
