"""The methods for large tables, against the exact ones, on tables of many shapes."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

import rlkatas
from benchmarks.families import FAMILIES, from_arrays, lake, queue, scattered
from rlkatas import RlkatasError, build_table, exact_score, solve
from rlkatas.base.progress import reporting_to
from rlkatas.planning import evaluate, optimise
from rlkatas.solver import elimination, graph, horizon, krylov, limited, linear, sizes
from support import needs_numba, small_games


@pytest.fixture(
    params=[pytest.param("0", marks=needs_numba, id="fast"), pytest.param("1", id="plain")],
    scope="module",
)
def either_engine(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "NUMBA_DISABLE_JIT", request.param)
        yield


@settings(max_examples=120)
@given(
    small_games(), st.sampled_from([0.0, 0.9, 1 - 1e-7, 1.0, 1.0]), st.sampled_from([1e-9, 1, 1e9])
)
def test_the_methods_for_large_tables_agree_with_those_for_small(either_engine, game, gamma, unit):
    table = build_table(game)
    table = replace(table, reward=table.reward * unit)
    exact, _ = optimise(table, gamma)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sizes, "FEW_STATES", 0)
        values, policy = optimise(replace(table), gamma)
        earned = evaluate(table, policy, gamma)
    assert values == pytest.approx(exact, rel=1e-9, abs=1e-9 * unit)
    assert earned[exact < np.inf] == pytest.approx(exact[exact < np.inf], rel=1e-9, abs=1e-9 * unit)


def by_scipy(table, policy):
    chain, n = table.following(policy), table.n_states
    weights = table.gamma * chain.probability * ~chain.terminated
    onward = csr_array((weights, chain.next_state, chain.indptr), (n, n))
    return spsolve((eye_array(n) - onward).tocsc(), chain.expected_reward)


@pytest.mark.parametrize(
    ("family", "gamma", "_"), FAMILIES, ids=lambda x: getattr(x, "__name__", x)
)
def test_each_family_is_solved_to_the_promised_accuracy(either_engine, family, gamma, _):
    table = replace(family(2100 if family.__name__ == "wide" else 900, 3), gamma=gamma)
    solution = solve(table)
    values, scale = by_scipy(table, solution.policy), np.abs(solution.values).max()
    assert table.n_states > sizes.FEW_STATES
    assert np.abs(solution.values - values).max() <= 1e-9 * scale
    assert (table.action_values(values, gamma).max(axis=1) - values).max() <= 1e-9 * scale
    assert exact_score(table, solution.policy).optimal


def test_a_tiny_value_keeps_its_digits(either_engine):
    table = replace(lake(1600, 2), gamma=0.5)
    value = solve(table).value
    exact = elimination.eliminate(table.following(solve(table).policy), 0.5)[0]
    assert 0 < value < 1e-30 and value == pytest.approx(exact, rel=1e-8, abs=0)
    assert not exact_score(table, np.zeros(1600, int)).optimal


def test_a_thin_table_is_found_however_it_is_numbered(either_engine):
    table, names = replace(queue(900, 0), gamma=0.9999), np.random.default_rng(0).permutation(900)
    columns = (
        c.reshape(900, 3, 3)[np.argsort(names)]
        for c in (table.next_state, table.probability, table.reward)
    )
    shuffled = from_arrays(names[next(columns)], *columns)
    assert solve(shuffled, gamma=0.9999).values[names] == pytest.approx(
        solve(table).values, rel=1e-9
    )


def uphill(n):
    """Steps cost 1, and lead back twice as often as on. The walk takes about 3 x 2^n steps."""
    state = np.arange(n)[:, None, None]
    after = np.clip(state + np.array([-1, 1]), 0, n)
    return from_arrays(after % n, [2 / 3, 1 / 3], -1.0, after == n)


def test_an_ill_conditioned_walk_gets_the_right_answer(either_engine):
    assert solve(uphill(700)).value == pytest.approx(-6 * 2.0**700, rel=1e-9)


def test_a_gamma_very_near_1_on_a_table_that_mixes_well(either_engine):
    table = replace(scattered(700, 1), gamma=1 - 1e-10)
    exact = elimination.eliminate(table.following(solve(table).policy), table.gamma)
    assert solve(table).values == pytest.approx(exact, rel=1e-9)


def test_what_cannot_be_solved_accurately_is_refused_with_the_reason(monkeypatch):
    monkeypatch.setattr(linear, "LAST_EFFORT", 400)
    monkeypatch.setattr(elimination, "MOST_EDGES", 100)
    with pytest.raises(RlkatasError, match="ill-conditioned"):
        exact_score(uphill(700), np.zeros(700, int)).value  # noqa: B018


def test_a_long_solve_shows_progress_and_stops_on_ctrl_c(either_engine):
    seen = []

    def watch(what, done, total):
        seen.append(done)
        if len(seen) == 3:
            signal.raise_signal(signal.SIGINT)

    with reporting_to(watch), pytest.raises(KeyboardInterrupt):
        solve(replace(lake(1600, 2), gamma=0.999))
    assert len(seen) == 3


@given(small_games())
def test_strong_components_are_scipys(game):
    from scipy.sparse.csgraph import connected_components

    table = build_table(game)
    edges = ~table.terminated
    ours = graph.components(table, edges)
    links = csr_array(
        (np.ones(edges.sum()), (table.state[edges], table.next_state[edges])), (table.n_states,) * 2
    )
    theirs = connected_components(links, connection="strong")[1]
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)
    assert (ours[table.next_state[edges]] <= ours[table.state[edges]]).all()


def test_backward_induction_gives_the_same_bits_on_several_cores(monkeypatch):
    table = lake(900, 1)
    monkeypatch.setattr(horizon, "SMALL", 0)
    alone = horizon.values_within(table, 200)
    monkeypatch.setattr(horizon, "SHARE", 1)
    assert np.array_equal(horizon.values_within(table, 200), alone) and alone[0] > 0


def test_a_report_leaves_out_returns_that_would_take_minutes(monkeypatch):
    monkeypatch.setattr(limited, "MOST_WORK", 100)
    result = rlkatas.evaluate("frozen-lake", "random")
    assert "left out" in str(result) and "greedy_return" not in vars(result.score)
    assert result.summary()["left_out"] and result.greedy_return == pytest.approx(0.01394, abs=1e-5)


def test_the_small_built_ins_are_solved_and_scored_with_numpy_alone():
    code = """if True:
        import sys, rlkatas
        for entry in rlkatas.load_plugins().entries("environment"):
            if (name := entry.name) != "car-rental":  # which has over a million transitions
                str(rlkatas.solve(name)), str(rlkatas.evaluate(name, "random", episodes=1))
        str(rlkatas.train("taxi", "q-learning", {"rainy": True}, episodes=9))
        print({"scipy", "numba"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("decades", [3, 9])
def test_cheap_loops_among_dear_steps_do_not_fool_the_error_bound(seed, decades):
    rng, n = np.random.default_rng(seed), 700
    after = rng.integers(n, size=(n, 3, 2))
    after[:, 0, 0] = np.minimum(np.arange(n) + 1, n - 1)
    table = from_arrays(after, 0.5, -(10 ** rng.uniform(0, decades, (n, 3, 1))), after == n - 1)
    exact = solve(replace(table), method="policy-iteration").values
    assert solve(table).values == pytest.approx(exact, rel=1e-9)


def test_the_krylov_correction_does_the_work_of_endless_sweeps(either_engine):
    chain = scattered(700, 1).following(np.zeros(700, int))
    sweeps, change = krylov.sweeps_for(chain, 0.999), np.zeros(700)
    sweeps.sweep(change, 1, chain.expected_reward[sweeps.order] * sweeps.stretch)
    found = krylov.correction(sweeps, change, np.ones(700), 1e-10, 100)
    assert found == pytest.approx(elimination.eliminate(chain, 0.999)[sweeps.order], rel=1e-6)
