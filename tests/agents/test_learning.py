import numpy as np
import pytest
from hypothesis import assume, given

import rlkatas
from rlkatas import train
from rlkatas.planning import reachable
from support import small_games

PUBLISHED = {"alpha": 0.7, "gamma": 0.618, "initial_q": 0, "epsilon": 1}
PUBLISHED |= {"epsilon_min": 0.01, "epsilon_decay": 0.01}


@pytest.mark.parametrize("seed", range(4))
def test_default_q_learning_is_exactly_optimal_on_taxi(seed):
    result = train("taxi", "q-learning", seed=seed)
    assert (result.greedy_return, result.stopped) == (7.93, "optimal")


@pytest.mark.parametrize("disks", range(1, 8))
@pytest.mark.parametrize("step_reward", [-1, 0])
def test_default_q_learning_is_exactly_optimal_on_hanoi(disks, step_reward):
    result = train("hanoi", "q-learning", {"disks": disks, "step_reward": step_reward}, seed=disks)
    assert result.greedy_return == 100 + step_reward * (2**disks - 2)


@pytest.mark.parametrize(
    ("env", "params", "agent", "at_least"),
    [
        ("cliff-walking", {}, "q-learning", -13),
        ("frozen-lake", {}, "q-learning", 0.72),
        ("taxi", {"rainy": True}, "q-learning", 3.8),
        ("frozen-lake", {}, "monte-carlo", 0.6),
        ("frozen-lake", {}, "r-max", 0.72),
        *[("taxi", {}, agent, 7.8) for agent in ("sarsa", "expected-sarsa", "double-q", "dyna-q")],
    ],
)
def test_defaults_learn(env, params, agent, at_least):
    assert train(env, agent, params, budget=1_500_000).greedy_return >= at_least


def test_r_max_is_optimal_on_taxi_within_10_000_steps():
    result = train("taxi", "r-max")
    assert result.optimal and result.steps < 10_000


def test_r_max_learns_eight_disks():
    assert train("hanoi", "r-max", {"disks": 8}).greedy_return == 102 - 2**8


@pytest.mark.parametrize("agent", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize(
    ("env", "params"),
    [
        ("taxi", {}),
        ("hanoi", {"disks": 6}),
        ("hanoi", {"disks": 6, "step_reward": 0}),
        ("cliff-walking", {}),
        ("frozen-lake", {"slippery": False}),
        ("frozen-lake", {"slippery": False, "map": "8x8"}),
    ],
)
def test_planners_are_exact_where_nothing_is_random(env, params, agent):
    assert train(env, agent, params).optimal


def test_sarsa_earns_more_on_the_cliff_and_q_learning_finds_the_shorter_path():
    sarsa, q_learning = (
        [
            train("cliff-walking", agent, {}, {"epsilon": 0.1}, episodes=500, seed=s)
            for s in range(3)
        ]
        for agent in ("sarsa", "q-learning")
    )
    earned = [np.mean([run.history.returns[100:] for run in runs]) for runs in (sarsa, q_learning)]
    assert earned[0] > earned[1] + 15
    assert all(run.greedy_return == -13 for run in q_learning)
    assert all(run.greedy_return < -13 for run in sarsa)


@pytest.mark.parametrize(("disks", "score"), [(2, 98), (3, 94), (4, 86), (5, 70), (6, 38)])
def test_the_published_hanoi_settings_give_the_published_scores(disks, score):
    result = train(
        "hanoi", "q-learning", {"disks": disks}, PUBLISHED, episodes=10_000, max_steps=99
    )
    assert result.greedy_return == score


@given(small_games(rewards=(-2, -1), deterministic=True, limits=(30,)))
def test_defaults_find_the_optimum_of_any_small_maze_whatever_its_name(game):
    table = rlkatas.build_table(game)
    assume(table.terminated[reachable(table)[table.state]].any())
    assert train(table, "q-learning").optimal and train(table, "r-max").optimal


def test_a_learner_cannot_read_the_table():
    class Peeker(rlkatas.load_plugins().find("agent", "random").item):
        def __init__(self, task, rng):
            self.answer = rlkatas.solve(task.table)

    with pytest.raises(rlkatas.RlkatasError, match="Only a planner"):
        train("taxi", Peeker)
