"""Each update rule on a worked example: Q(0, 0) = 2, reward 1, next row [2, 10]."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkatas
from rlkatas import Task
from rlkatas.planning import optimise
from rlkatas_agents.choices import greedy
from support import Listed, small_games

TASK = Task(2, 2, 8, 10, False, -1.0, 1.0, 1.0)


def agent(name, **settings):
    settings = {"alpha": 0.5, "gamma": 0.9, "epsilon": 0.0} | settings
    made = (
        rlkatas.load_plugins().find("agent", name).item(TASK, np.random.default_rng(0), **settings)
    )
    made.q[:] = [[2, 0], [2, 10]]
    return made


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("q-learning", {"epsilon": 1.0}, 6),
        ("sarsa", {}, 6),
        ("expected-sarsa", {"epsilon": 0.5}, 2 + 0.5 * (1 + 0.9 * (0.25 * 2 + 0.75 * 10) - 2)),
        ("dyna-q", {"planning_steps": 0}, 6),
        ("dyna-q", {"planning_steps": 2}, 9),  # 2, 6, 8, 9
    ],
)
def test_one_step(name, settings, expected):
    learner = agent(name, **settings)
    learner.learn(0, 0, 1.0, 1, False)
    assert learner.q == pytest.approx(np.array([[expected, 0], [2, 10]]))


@pytest.mark.parametrize("name", ["q-learning", "sarsa", "expected-sarsa", "monte-carlo"])
def test_a_terminal_step_has_no_future(name):
    learner = agent(name)
    learner.learn(0, 0, 1.0, 1, True)
    learner.end_episode()
    assert learner.q[0, 0] == 1.5


def test_sarsa_takes_the_action_that_it_learned_from():
    learner, seen = agent("sarsa", epsilon=1.0), set()
    for _ in range(30):
        learner.q[0, 0] = 2
        learner.learn(0, 0, 1.0, 1, False)
        seen.add((learner.act(1), round(learner.q[0, 0], 9)))
    assert seen == {(0, 2.4), (1, 6)}


def test_double_q_lets_one_table_choose_and_the_other_judge():
    learner, seen = agent("double-q"), set()
    for _ in range(30):
        learner.halves[:] = [[[2, 0], [2, 10]], [[2, 0], [8, 4]]]
        learner.learn(0, 0, 1.0, 1, False)
        seen.add(tuple(learner.halves[:, 0, 0].round(9)))
        assert learner.q[0, 0] == learner.halves[:, 0, 0].mean()
    assert seen == {(3.3, 2), (2, 2.4)}  # targets 1 + 0.9 x 4 and 1 + 0.9 x 2


def test_monte_carlo_learns_each_pairs_first_return():
    learner = agent("monte-carlo", gamma=0.5)
    for step in [(0, 0, 1.0, 0, False), (0, 0, 2.0, 1, False), (1, 1, 8.0, 1, True)]:
        learner.learn(*step)
    assert learner.q.tolist() == [[2, 0], [2, 10]]
    learner.end_episode()
    assert learner.q.tolist() == [[3, 0], [2, 9]]  # returns 1 + 1 + 2, and 8


def test_monte_carlo_does_not_take_the_step_limit_for_the_end():
    learner = agent("monte-carlo")
    learner.learn(0, 0, 1.0, 1, False)
    learner.end_episode()
    assert learner.q[0, 0] == 6


def test_r_max_heads_for_the_unknown_and_then_plans_on_its_counts():
    learner = rlkatas.load_plugins().find("agent", "r-max").item(TASK, None, known_after=1)
    learner.learn(0, learner.act(0), 0.5, 0, True)
    learner.learn(0, learner.act(0), 0.0, 1, False)
    assert (learner.policy()[0], learner.act(0)) == (0, 1)  # it knows a prize, but state 1 is new
    for step in [(1, 0, 1.0, 1, True)] * 3 + [(1, 0, 0.0, 1, True), (1, 1, -1.0, 1, True)]:
        learner.learn(*step)
    assert learner.model.table(0).row(1, 0) == [(0.75, 1, 1, True), (0.25, 1, 0, True)]
    assert learner.policy().tolist() == [1, 0]  # 0.99 x 0.75 beats 0.5


@pytest.mark.parametrize("name", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize(("gamma", "first_action"), [(0.9, 1), (0.5, 0)])
def test_a_planner_weighs_2_now_against_3_later(name, gamma, first_action):
    game = Listed([[[(1, 0, 2, True)], [(1, 1, 0, False)]], [[(1, 1, 1, True)], [(1, 1, 3, True)]]])
    result = rlkatas.train(game, name, {}, {"gamma": gamma}, episodes=1)
    assert result.policy.tolist() == [first_action, 1]


@given(st.lists(st.integers(-2, 0), min_size=1, max_size=6))
def test_ties_go_to_the_first_or_to_any_of_the_best(row):
    rng, best = np.random.default_rng(0), np.flatnonzero(np.equal(row, max(row)))
    assert greedy(row, False, rng) == best[0]
    counts = np.bincount([greedy(row, True, rng) for _ in range(600)], minlength=len(row))
    assert counts[best].sum() == 600 and counts[best].min() > 360 / len(best)


def test_epsilon_is_constant_alone_and_decays_by_episode():
    assert agent("q-learning", epsilon=0.3).exploration.schedule.at(10**6) == 0.3
    decaying = agent("q-learning", epsilon=1.0, epsilon_min=0.01, epsilon_decay=0.01)
    assert decaying.exploration.schedule.at(100) == pytest.approx(0.01 + 0.99 / math.e)


def test_any_function_of_the_episode_can_be_the_schedule():
    asked = []
    schedule = {"epsilon": lambda episode: asked.append(episode) or 1 / (1 + episode)}
    assert rlkatas.train("hanoi", "q-learning", {}, schedule, episodes=4).agent.epsilon == 0.25
    assert asked == [0, 1, 2, 3]
    with pytest.raises(rlkatas.RlkatasError, match="gave 2 for episode 2"):
        rlkatas.train("hanoi", "q-learning", {}, {"epsilon": lambda episode: episode})


def test_double_q_does_not_bootstrap_from_a_terminal_state():
    learner = agent("double-q")
    learner.halves[:] = learner.q
    learner.learn(0, 0, 1.0, 1, True)
    assert sorted(learner.halves[:, 0, 0]) == [1.5, 2]


def test_sarsa_chooses_afresh_in_a_new_episode():
    learner = agent("sarsa")
    learner.learn(0, 1, -1.0, 1, False)
    learner.q[0] = [9, 0]
    assert learner.act(0) == 1  # still the action that it chose for state 1
    learner.end_episode()
    assert learner.act(0) == 0


def test_dynas_model_replays_each_outcome_as_often_as_it_was_seen():
    learner = agent("dyna-q", planning_steps=0)
    for reward in [1.0] * 8 + [0.0, -1.0]:
        learner.learn(0, 1, reward, 1, False)
    steps = [learner.model.simulate(learner.rng) for _ in range(3000)]
    assert {step[:2] for step in steps} == {(0, 1)}
    shares = np.bincount([int(step[2]) + 1 for step in steps]) / 3000
    assert shares == pytest.approx([0.1, 0.1, 0.8], abs=0.03)


def test_a_falling_rate_with_a_half_life_of_1_gives_the_sample_average():
    learner = agent("q-learning", alpha=1, alpha_half_life=1)
    for reward in (4.0, 1.0, 10.0):
        learner.learn(0, 0, reward, 1, True)
    assert learner.q[0, 0] == pytest.approx(5)


@pytest.mark.parametrize("name", ["value-iteration", "policy-iteration"])
@given(game=small_games(), gamma=st.sampled_from([0.5, 0.95, 1.0]))
def test_a_planners_own_algorithm_finds_the_solvers_values(name, game, gamma):
    table = rlkatas.build_table(game, gamma=gamma)
    planner = rlkatas.load_plugins().find("agent", name).item(table.task(for_planner=True), None)
    assert planner.values() == pytest.approx(optimise(table, gamma)[0], rel=1e-10, abs=1e-10)
