"""n-step SARSA, SARSA(lambda) and the policy gradients, on one short episode."""

import math

import numpy as np
import pytest

from rlkatas import Task, train
from rlkatas_agents.actor_critic import ActorCritic
from rlkatas_agents.n_step_sarsa import NStepSarsa
from rlkatas_agents.reinforce import Reinforce
from rlkatas_agents.sarsa_lambda import SarsaLambda
from support import same_run

TASK = Task(3, 2, 6, 10, False, 0.0, 8.0, 2.0, gamma=0.5)
EPISODE = [(0, 0, 1.0, 1, False), (1, 0, 2.0, 2, False), (2, 0, 8.0, 0, True)]
GREEDY = {"alpha": 0.5, "epsilon": 0.0, "initial_q": 2, "ties": "first"}


def after(steps, kind, **settings):
    learner = kind(TASK, np.random.default_rng(0), **settings)
    for step in steps:
        learner.learn(*step)
    learner.end_episode()
    return learner


@pytest.mark.parametrize(("n", "targets"), [(1, [2, 3, 8]), (2, [2.5, 6, 8]), (9, [4, 6, 8])])
def test_n_step_sarsa_sums_n_rewards_and_then_bootstraps(n, targets):
    q = after(EPISODE, NStepSarsa, n=n, **GREEDY).q
    assert q.tolist() == [[(2 + target) / 2, 2] for target in targets]


def test_n_step_sarsa_does_not_take_the_step_limit_for_the_end():
    assert after(EPISODE[:2], NStepSarsa, n=9, **GREEDY).q[:, 0].tolist() == [2.25, 2.5, 2]


def test_sarsa_lambda_passes_td_errors_back_by_gamma_lambda_a_step():
    learner = after(EPISODE, SarsaLambda, lam=0.5, **GREEDY)  # the TD errors are 0, 1 and 6
    expected = [2 + (1 / 4 + 6 / 16) / 2, 2 + (1 + 6 / 4) / 2, 2 + 6 / 2]
    assert learner.q[:, 0].tolist() == expected
    learner.learn(0, 1, 8.0, 0, True)
    assert learner.q[:, 0].tolist() == expected  # the traces ended with their episode


def test_a_second_visit_replaces_a_trace():
    steps = [(0, 0, 1.0, 0, False), (0, 0, 8.0, 0, True)]
    assert after(steps, SarsaLambda, lam=1, **GREEDY).q[0, 0] == 5


@pytest.mark.parametrize(
    ("agent", "one"), [("n-step-sarsa", {"n": 1}), ("sarsa-lambda", {"lam": 0})]
)
def test_with_one_step_they_are_sarsa(agent, one):
    settings = {"epsilon": 0.2, "alpha": 0.5}
    sarsa = train("frozen-lake", "sarsa", {}, settings, episodes=50)
    assert same_run(train("frozen-lake", agent, {}, settings | one, episodes=50), sarsa)


@pytest.mark.parametrize(("kind", "advantages"), [(Reinforce, [4, 6, 8]), (ActorCritic, [1, 2, 8])])
def test_policy_gradients_follow_the_return_or_the_td_error(kind, advantages):
    learner = after(EPISODE, kind, alpha=0.5, value_alpha=0.25)
    assert learner.preferences.tolist() == [[a / 4, -a / 4] for a in advantages]
    assert learner.values().tolist() == [a / 4 for a in advantages]
    assert learner.policy()[2, 0] == pytest.approx(1 / (1 + math.exp(-4)))


@pytest.mark.parametrize("kind", [Reinforce, ActorCritic])
def test_a_step_that_earns_what_was_expected_changes_no_preference(kind):
    learner = after([], kind)
    learner.v[:] = [3, 4, 0]
    learner.learn(0, 0, 1.0, 1, False)
    learner.end_episode()
    assert not learner.preferences.any()


@pytest.mark.parametrize("agent", ["reinforce", "actor-critic"])
def test_policy_gradients_come_near_the_optimum_of_the_gridworld(agent):
    result = train("gridworld", agent, episodes=10_000, engine="python")
    assert result.value > result.optimal_value - 0.05
