"""The book's findings hold, at its numbers of runs."""

import numpy as np
import pytest

import rlkatas
from examples import textbook
from support import needs_numba

pytestmark = needs_numba


@pytest.fixture
def drawn(tmp_path):
    def draw(figure, by):
        found = figure(tmp_path / "figure.png")
        assert (tmp_path / "figure.png").stat().st_size > 10_000
        return {by(standing): standing for standing in found.results}

    return draw


@pytest.mark.slow
def test_on_the_bandits_some_exploration_is_best_and_none_is_worst(drawn):
    found = drawn(textbook.bandit, lambda s: s.params["epsilon"])
    none, little, some = (found[e].curve("return")[-20:].mean() for e in (0, 0.01, 0.1))
    assert none == pytest.approx(1, abs=0.1) and none < little < some
    assert len(found[0].runs) == 2000


@pytest.mark.slow
def test_tds_error_falls_faster_than_monte_carlos(drawn):
    found = drawn(textbook.random_walk, lambda s: (s.params["lam"], s.params["alpha"]))
    errors = {key: standing.curve("value_error") for key, standing in found.items()}
    assert (errors[0, 0.1][5:] < np.minimum(errors[1, 0.1], errors[1, 0.03])[5:]).all()


def test_sarsa_earns_more_on_the_cliff_though_q_learnings_path_is_shorter(drawn):
    found = drawn(textbook.cliff, lambda s: s.agent)
    sarsa, q_learning = (found[a].curve("return")[100:].mean() for a in ("sarsa", "q-learning"))
    assert sarsa > q_learning + 15
    settings = found["sarsa"].params
    best, worst = rlkatas.sweep(
        "cliff-walking", "sarsa,q-learning", {}, settings, runs=5, episodes=500
    ).results
    assert (best.agent, best.value) == ("q-learning", -13) and not worst.runs[0]["optimal"]


def test_q_learning_goes_left_far_more_often_than_double_q(drawn):
    left = {
        agent: s.curve("steps") - 1
        for agent, s in drawn(textbook.maximization_bias, lambda s: s.agent).items()
    }
    assert left["q-learning"].max() > 0.9 and left["double-q"].max() < 0.55
    assert left["q-learning"].mean() > 2.5 * left["double-q"].mean()


def test_more_planning_needs_fewer_episodes(drawn):
    found = drawn(textbook.dyna_maze, lambda s: s.params["planning_steps"])
    none, some, much = ((found[n].curve("steps") < 30).argmax() for n in (0, 5, 50))
    assert none > some > much > 0


@pytest.mark.slow
def test_a_middling_lambda_is_best(drawn):
    found = drawn(textbook.traces, lambda s: (s.params["lam"], s.params["alpha"]))
    assert next(iter(found))[0] in (0.4, 0.8)
