"""A browser has numpy alone, and must get the same answers."""

import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rlkatas
from benchmarks import families
from rlkatas.planning import optimise
from rlkatas.solver import graph, horizon, sizes
from support import small_games


@pytest.fixture(autouse=True, scope="module")
def small_counts_as_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBA_DISABLE_JIT", "1")
        for name in ("FEW_STATES", "SMALL", "FEW_SWEEPS"):
            patch.setattr(graph, name, 0)
        patch.setattr(sizes, "FEW_STATES", 0)
        patch.setattr(horizon, "SMALL", 0)
        yield


@contextmanager
def scipy_hidden():
    with pytest.MonkeyPatch.context() as patch:
        for name in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
            patch.setitem(sys.modules, name, None)
        sizes.has_scipy.cache_clear()
        try:
            assert not sizes.has_scipy()
            yield
        finally:
            sizes.has_scipy.cache_clear()


def walk(n, _):
    return rlkatas.build_table("random-walk", {"length": n})


def figures(table):
    solution = rlkatas.solve(table)
    poor = np.arange(table.n_states) % table.n_actions
    score, mistakes = rlkatas.exact_score(table, poor), rlkatas.find_mistakes(table, poor)
    assert rlkatas.exact_score(table, solution.policy).optimal
    returns = [solution.optimal_return, score.greedy_return]
    return np.concatenate([solution.values, score.values, returns, np.sort(mistakes.costs)])


@pytest.mark.parametrize(
    ("family", "gamma"),
    [
        (families.lake, 0.99),
        (families.lake, 1.0),
        (families.noisy_tower, 1.0),
        (families.queue, 0.999),
        (families.corridor, 1.0),
        (families.scattered, 0.9),
        (walk, 1.0),
    ],
)
def test_solving_and_scoring_give_the_same_figures(family, gamma):
    table = replace(family(100, 1), gamma=gamma, max_steps=60)
    expected = figures(table)
    with scipy_hidden():
        assert figures(replace(table)) == pytest.approx(expected, rel=1e-8)


@settings(max_examples=40)
@given(small_games(), st.sampled_from([0.9, 1.0, 1.0]))
def test_any_game_has_the_same_values(game, gamma):
    table = rlkatas.build_table(game)
    expected, _ = optimise(table, gamma)
    with scipy_hidden():
        assert optimise(replace(table), gamma)[0] == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("agent", ["q-learning", "r-max", "value-iteration", "policy-iteration"])
def test_training_gives_the_same_verdict_and_causes(agent):
    def report():
        return str(rlkatas.train("hanoi", agent, {"disks": 4}, episodes=2)).splitlines()[1:]

    expected = report()
    with scipy_hidden():
        assert report() == expected


def test_a_long_walk_is_not_searched_once_for_each_state(monkeypatch):
    table, searches, search = walk(300, 0), [], graph.distances
    monkeypatch.setattr(graph, "distances", lambda *given: searches.append(1) or search(*given))
    with scipy_hidden():
        assert rlkatas.solve(table).value == pytest.approx(0.5, abs=0.01)
    assert len(searches) < 10


def test_dense_arrays_are_an_mdp():
    wait, cut = [[0.1, 0.9], [0.1, 0.9]], [[1, 0], [1, 0]]
    with scipy_hidden():
        forest = rlkatas.solve(([wait, cut], [[0, 0], [4, 2]]), gamma=0.9)
    assert forest.values == pytest.approx([32.4, 36.4])
