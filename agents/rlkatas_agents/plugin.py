"""Offer the built-in agents, as any other plugin would."""

from rlkatas import Agent, hookimpl


@hookimpl
def rlkatas_agents() -> dict[str, type[Agent]]:
    from rlkatas_agents.actor_critic import ActorCritic
    from rlkatas_agents.double_q import DoubleQ
    from rlkatas_agents.dyna_q import DynaQ
    from rlkatas_agents.expected_sarsa import ExpectedSarsa
    from rlkatas_agents.mbie import Mbie
    from rlkatas_agents.monte_carlo import MonteCarlo
    from rlkatas_agents.n_step_sarsa import NStepSarsa
    from rlkatas_agents.policy_iteration import PolicyIteration
    from rlkatas_agents.prioritized_sweeping import PrioritizedSweeping
    from rlkatas_agents.q_learning import QLearning
    from rlkatas_agents.r_max import RMax
    from rlkatas_agents.random_agent import RandomAgent
    from rlkatas_agents.reinforce import Reinforce
    from rlkatas_agents.sarsa import Sarsa
    from rlkatas_agents.sarsa_lambda import SarsaLambda
    from rlkatas_agents.td import Td
    from rlkatas_agents.value_iteration import ValueIteration

    return {
        "random": RandomAgent,
        "q-learning": QLearning,
        "sarsa": Sarsa,
        "expected-sarsa": ExpectedSarsa,
        "double-q": DoubleQ,
        "monte-carlo": MonteCarlo,
        "n-step-sarsa": NStepSarsa,
        "sarsa-lambda": SarsaLambda,
        "dyna-q": DynaQ,
        "prioritized-sweeping": PrioritizedSweeping,
        "r-max": RMax,
        "mbie": Mbie,
        "reinforce": Reinforce,
        "actor-critic": ActorCritic,
        "td": Td,
        "value-iteration": ValueIteration,
        "policy-iteration": PolicyIteration,
    }
