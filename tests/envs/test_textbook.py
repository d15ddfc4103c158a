"""The textbook's tasks. The values come from dense value iteration, done without rlkatas."""

import numpy as np
import pytest

import rlkatas
from rlkatas import RlkatasError


def close(value):
    return pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "params", "gamma", "value"),
    [
        ("gridworld", {}, 1, 0.705308),
        ("gridworld", {"map": "dyna-maze"}, 0.95, 0.513342),
        ("windy-gridworld", {}, 1, -15),
        ("windy-gridworld", {"king": True}, 1, -7),
        ("windy-gridworld", {"gusts": True}, 1, -20.628258),
        ("windy-gridworld", {"king": True, "gusts": True}, 1, -10.964609),
        ("random-walk", {}, 1, 0.5),
        ("gambler", {}, 1, 0.4),
        ("gambler", {"start": 25}, 1, 0.16),
        ("gambler", {"start": 75}, 1, 0.64),
        ("blackjack", {}, 1, -0.046556),
        ("maximization-bias", {}, 1, 0),
        ("river-swim", {}, 0.95, 2.801580),
    ],
)
def test_the_optimal_value_is_the_known_one(name, params, gamma, value):
    solution = rlkatas.solve(name, params)
    assert (solution.gamma, solution.optimal_value) == (gamma, close(value))


def test_car_rental_has_the_known_values_and_moves_only_cars_that_are_there():
    solution = rlkatas.solve("car-rental")
    table, state = solution.table, solution.table.rules.encode
    assert (solution.gamma, solution.optimal_value) == (0.9, close(421.414063))
    assert solution.values[state(20, 20)] == close(636.989607)
    assert [table.actions[solution.policy[state(*s)]] for s in ((20, 0), (0, 20))] == ["+5", "-4"]
    assert np.array(table.actions)[table.legal[state(2, 1)]].tolist() == ["-1", "+0", "+1", "+2"]


def test_a_bandits_means_come_from_its_seed():
    solution = rlkatas.solve("bandit", {"arms": 4, "problem": 7})
    means = np.random.default_rng(7).normal(size=4)
    assert (solution.q[0], solution.optimal_value) == (close(means), close(means.max()))
    assert solution.table.noise.tolist() == [1] * 4 and solution.table.terminated.all()


def test_the_4x3_world_from_its_corner_and_the_maze_in_14_steps():
    solution = rlkatas.solve("gridworld")
    assert solution.values[solution.table.states.index((0, 0))] == close(0.811558)
    maze = rlkatas.solve("gridworld", {"map": "dyna-maze"})
    assert len(rlkatas.replay(maze.table, maze.policy).states) == 1 + 14


def test_a_gridworld_is_read_from_a_file(here):
    (here / "room.txt").write_text("s # g\n. . .\n")
    settings = {"map": "room.txt", "noise": 0, "step_reward": -0.1}
    assert rlkatas.solve("gridworld", settings).optimal_value == close(0.6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S#G\n.H.", "walls or holes block"),
        ("SFG", "line 1: unknown letter 'F'"),
        ("S.", "no goal"),
    ],
)
def test_a_bad_gridworld_map_is_refused(here, text, cause):
    (here / "room.txt").write_text(text)
    with pytest.raises(RlkatasError, match=cause):
        rlkatas.build_table("gridworld", {"map": "room.txt"})


def test_a_random_walks_values_rise_evenly_from_end_to_end():
    assert rlkatas.solve("random-walk").values[1:-1] == close(np.arange(1, 6) / 6)
    long_walk = rlkatas.solve("random-walk", {"length": 19, "left_reward": -1})
    assert long_walk.values[1:-1] == close(np.arange(-9, 10) / 10)
    assert long_walk.optimal_value == close(0)


def test_the_gambler_stakes_neither_more_than_he_has_nor_more_than_he_needs():
    legal = rlkatas.build_table("gambler").legal
    assert legal[[1, 30, 50, 98]].sum(axis=1).tolist() == [1, 30, 50, 2]


def test_blackjack_has_200_states_and_the_known_thresholds():
    solution = rlkatas.solve("blackjack")
    hits = dict(zip(solution.table.states, solution.policy, strict=True))
    assert len(hits) == 200
    for usable_ace, first_stick in (
        (False, [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]),
        (True, [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]),
    ):
        sums = [sum(hits[n, card, usable_ace] for n in range(12, 22)) + 12 for card in range(1, 11)]
        assert sums == first_stick


@pytest.mark.parametrize("arms", [1, 10])
def test_left_leads_to_noisy_arms_that_lose(arms):
    solution = rlkatas.solve("maximization-bias", {"arms": arms})
    table = solution.table
    assert table.states[:2] == ["A", "B"] and solution.q[0, :2] == close([-0.1, 0])
    assert table.legal[:2].sum(axis=1).tolist() == [2, arms]
    assert table.noise.reshape(3, -1).sum(axis=1).tolist() == [0, arms, 0]
