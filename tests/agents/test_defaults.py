"""The values that the built-in agents choose for themselves, and what the planners settle on."""

import pytest

from rlkatas import RlkatasError, Task, train
from rlkatas_agents import defaults
from support import Listed


def task(**changes):
    usual = {
        "n_states": 50, "n_actions": 4, "n_transitions": 200, "max_steps": 30,
        "deterministic": True, "min_reward": -10.0, "max_reward": 20.0, "max_step_reward": -1.0,
    }  # fmt: skip
    return Task(**usual | changes)


@pytest.mark.parametrize(
    ("changes", "gamma"),
    [
        ({}, 1.0),
        ({"gamma": 0.9, "max_step_reward": 0.0}, 0.9),
        ({"max_step_reward": 0.0}, 0.999),
        ({"max_step_reward": 0.0, "can_loop": False}, 1.0),
        ({"max_step_reward": 0.0, "deterministic": False}, 0.99),
    ],
)
def test_gamma_is_the_tasks_unless_nothing_would_favour_short_episodes(changes, gamma):
    assert defaults.gamma(task(**changes)) == gamma


@pytest.mark.parametrize(
    ("changes", "gamma", "highest"),
    [
        ({}, 1.0, 20),
        ({"max_reward": -1.0}, 1.0, 0),
        ({"max_reward": 0.5}, 1.0, 0.5),
        ({"max_step_reward": 3.0}, 0.75, 32),
        ({"max_step_reward": 3.0}, 1.0, 110),
        ({"max_step_reward": 3.0, "max_steps": None}, 1.0, 170),
    ],
)
def test_initial_values_cover_the_best_ending_and_every_step_before_it(changes, gamma, highest):
    assert defaults.initial_q(task(**changes), gamma) == highest


@pytest.mark.parametrize(
    ("changes", "episodes"),
    [
        ({}, 2000),
        ({"n_states": 1000}, 4000),
        ({"n_states": 1000, "max_steps": None}, 4000),
        ({"n_states": 3000, "max_steps": 400}, 6000),
    ],
)
def test_exploration_lasts_longer_on_larger_tasks(changes, episodes):
    assert defaults.epsilon_decay(task(**changes)) == 1 / episodes


def test_r_max_trusts_one_try_only_where_nothing_is_random():
    assert defaults.known_after(task()) == 1
    assert defaults.known_after(task(deterministic=False)) == 200


def test_epsilon_decays_towards_the_floor_that_is_given():
    settings = {"epsilon": 0.75, "epsilon_min": 0.25, "epsilon_decay": 0.5}
    agent = train("hanoi", "q-learning", {}, settings, episodes=3).agent
    assert agent.epsilon == pytest.approx(0.4339397)


@pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_planner_follows_a_small_gain_to_the_end_whichever_action_leads_there(planner, order):
    rows = [[[(1, state, 100, True)], [(1, state + 1, -1, False)]][::order] for state in range(4)]
    rows.append([[(1, 4, 105, True)]] * 2)
    agent = train(Listed(rows), planner, episodes=1).agent
    assert agent.values().tolist() == pytest.approx([101, 102, 103, 104, 105])


@pytest.mark.parametrize("schedule", [{}, {"epsilon_min": 0.25, "epsilon_decay": 0.125}])
def test_only_the_epsilon_settings_that_have_an_effect_are_reported(schedule):
    given = {"epsilon": 0.5, **schedule}
    settings = train("hanoi", "q-learning", {}, given, episodes=1).agent.derived_settings()
    assert settings == {"alpha": 1.0, "alpha_half_life": None, **given}


def test_a_half_life_of_zero_is_refused():
    with pytest.raises(RlkatasError, match="alpha_half_life"):
        train("hanoi", "q-learning", {}, {"alpha_half_life": 0}, episodes=1)
