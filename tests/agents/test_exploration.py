"""The kinds of exploration, and the legal actions that every agent keeps to."""

import math
from dataclasses import replace

import numpy as np
import pytest

import rlkatas
from rlkatas import RlkatasError, Task, train
from rlkatas.engines.program import Program
from rlkatas.engines.scalar_code import is_scalar_code
from rlkatas.plugins.recipes import recipe
from rlkatas.runner import loop
from rlkatas.runner.run import Run
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas_agents.q_learning import QLearning
from support import AGENTS, same_run

TASK = Task(1, 3, 3, 10, False, 0.0, 1.0, 0.0, _legal=np.array([[True, False, True]]))
MASKED = {"disks": 2, "noise": 0.2, "masked": True}
OTHER_KINDS = [
    (agent, {"exploration": kind})
    for agent in ("expected-sarsa", "sarsa-lambda")
    for kind in ("softmax", "ucb")
]
EVERY_AGENT = [*((agent, {}) for agent in AGENTS), *OTHER_KINDS]


def learner(**settings):
    made = QLearning(TASK, np.random.default_rng(0), **settings)
    made.q[0, [0, 2]] = 1, 3
    return made


@pytest.mark.parametrize(
    "settings", [{"epsilon": 0.5}, {"exploration": "softmax", "temperature": 2 / math.log(3)}]
)
def test_the_expected_value_is_the_mean_of_the_legal_choices(settings):
    agent = learner(**settings)
    shares = np.bincount([agent.act(0) for _ in range(2000)]) / 2000
    assert shares[1] == 0 and shares[2] == pytest.approx(0.75, abs=0.03)
    assert agent.exploration.expected(0, agent.q[0]) == pytest.approx(2.5)


def test_ucb_tries_each_action_and_returns_when_the_bonus_covers_the_gap():
    agent = learner(exploration="ucb", ucb_c=3, ties="first")
    # The bounds are 4.81 and 5.20 at t = 5, then 5.02 and 5.01 at t = 6.
    assert [agent.act(0) for _ in range(5)] == [0, 2, 2, 2, 2]
    assert (agent.exploration.expected(0, agent.q[0]), agent.act(0)) == (1, 0)


@pytest.mark.parametrize(
    "settings", [{"temperature": 1}, {"ucb_c": 1}, {"exploration": "ucb", "epsilon": 0.1}]
)
def test_a_setting_of_another_kind_of_exploration_is_refused(settings):
    with pytest.raises(RlkatasError, match="has no effect"):
        learner(**settings)


@pytest.mark.parametrize(("agent", "settings"), EVERY_AGENT)
def test_agents_keep_to_the_legal_actions(agent, settings):
    table = rlkatas.build_table("hanoi", MASKED)
    seeded = seeded_agent(recipe("agent", agent, settings), table, 0)
    assert is_scalar_code(Program(loop.run_steps, seeded.agent), loop.CALLS)
    run = Run(table, seeded.agent, agent, seeded.env_rng, "python")
    for steps in (1, 500):
        run.advance(steps=steps)
        policy = seeded.agent.policy()
        shares = np.eye(table.n_actions)[policy] if policy.ndim == 1 else policy
        assert (
            run.illegal_steps == 0 and not shares[~table.legal & table.legal.any(1)[:, None]].any()
        )


@pytest.mark.parametrize(("agent", "settings"), EVERY_AGENT)
def test_the_reported_settings_repeat_the_run(agent, settings):
    table = rlkatas.build_table("hanoi", MASKED)
    reported = seeded_agent(recipe("agent", agent, settings), table, 0).settings()
    runs = (train(table, agent, {}, s, episodes=9, engine="python") for s in (settings, reported))
    assert same_run(*runs)


def test_ucb_resumes_with_its_counts(here):
    ucb = {"exploration": "ucb"}
    train("hanoi", "sarsa", MASKED, ucb, episodes=5).save("a.npz")
    rest = train("hanoi", "sarsa", load="a.npz", episodes=5)
    assert np.array_equal(rest.agent.q, train("hanoi", "sarsa", MASKED, ucb, episodes=10).agent.q)


def test_values_start_low_and_rise_slowly_where_nothing_wears_down_an_overestimate():
    agent = QLearning(replace(TASK, can_loop=False), None)
    assert (agent.gamma, agent.values().tolist(), agent.learning_rate.alpha) == (1, [0], 0.02)
    assert train("gambler", "q-learning", budget=50_000).value == pytest.approx(0.4, abs=0.01)
