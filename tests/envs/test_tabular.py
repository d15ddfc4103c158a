"""MDPs that come with no plugin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import rlkatas
from rlkatas import RlkatasError

HEADER = "state,action,probability,next_state,reward,terminated\n"
ROWS = "0,0,1,0,-1,0\n0,1,1,1,5,1\n1,0,1,1,0,1\n1,1,1,1,0,1\n"
NAMED = (
    HEADER
    + "home,Rest,1,Home,1,no\nhome,go,1/2,work,0,no\nhome,go,1/2,home,0,no\nwork,rest,1,work,4,no\n"
)
P = {
    0: {0: [(1.0, 0, -1, False)], 1: [(1.0, 1, 5, True)]},
    1: {a: [(1.0, 1, 0, True)] for a in (0, 1)},
}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        "\ufeff" + (HEADER + ROWS).replace("\n", "\r\n"),
        "My task\n\n" + HEADER.upper().replace("_", " ") + ROWS.replace("\n", "\n\n"),
        (HEADER + ROWS).replace(",", " ; ").replace("; 5 ;", "; 5,0 ;"),
        (HEADER + ROWS).replace(",", "\t"),
        HEADER + ROWS.replace("0", "0.0e+00"),
        HEADER + "0,0,1,0,-1,FALSE\n0,1,1,1,5,True\n",
    ],
)
def test_a_csv_file_is_an_environment(cli, here, text):
    (here / "mdp.csv").write_bytes(text.encode())
    assert cli("solve mdp.csv --json").json["value"] == 5


def test_a_file_gives_names_starts_and_gamma(here):
    (here / "days.csv").write_text("gamma,0.5\nstart,home,0.25\nstart,work\n" + NAMED)
    solved = rlkatas.solve(here / "days.csv")
    assert solved.value == pytest.approx(0.25 * 8 / 3 + 0.75 * 8)
    assert rlkatas.solve("days.csv", {"start": "work"}).value == pytest.approx(8)
    assert rlkatas.solve("days.csv", {"start": "work"}, gamma=0.9).value == pytest.approx(40)


def test_every_command_takes_a_file(cli, here):
    (here / "mdp.csv").write_text(HEADER + ROWS)
    assert cli("train mdp.csv q-learning --save agent.npz --json").json["optimal"]
    assert cli("evaluate mdp.csv --load agent.npz --json").json["value"] == 5
    assert cli("table mdp.csv").out == HEADER + ROWS
    assert cli("check mdp.csv").status == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + ROWS.replace("0,1,1,1,5", "0,1,0.9,1,5"), "state 0.*action 1"),
        (HEADER + ROWS.replace("5", "five"), "line 3"),
        (HEADER + "#REF!" + ROWS[1:], "#REF!"),
        (HEADER + "a,go,1,A,-1,no\nA,stop,1,end,8,yes\n", "letter case"),
        (ROWS, "expected a header"),
        ("start,7\n" + HEADER + ROWS, "starts in the state 7"),
        (HEADER + "0,0,1,1,0,0\n", "state 1"),
    ],
)
def test_a_wrong_file_is_refused_with_its_row(here, text, cause):
    (here / "mdp.csv").write_text(text)
    with pytest.raises(RlkatasError, match=cause):
        rlkatas.solve("mdp.csv")


def test_a_dict_goes_wherever_an_environment_does():
    assert rlkatas.solve(P).value == 5
    trained = rlkatas.train(P, "q-learning")
    assert trained.optimal
    assert rlkatas.evaluate(P, trained).value == 5
    assert rlkatas.sweep(P, "sarsa", episodes=50, runs=2).results[0].value == 5


def test_a_result_keeps_its_gamma_and_start(here):
    trained = rlkatas.train(P, "q-learning", {"start": [0, 1]}, gamma=0.5)
    trained.save("agent.npz")
    for found in (rlkatas.evaluate(P, trained), rlkatas.evaluate(P, load="agent.npz")):
        assert (found.gamma, found.value) == (0.5, 2.5)
    assert rlkatas.check(P).passed


def test_rounding_is_accepted_and_errors_are_not():
    third = float(np.float32(1 / 3))
    rounded = [(third, 0, 3, True)] * 3 + [(-5.55e-17, 0, 9, True)]
    assert rlkatas.solve({0: {0: rounded}}).value == pytest.approx(3, abs=1e-12)
    with pytest.raises(RlkatasError, match=r"state 0.*action 0"):
        rlkatas.solve({0: {0: [(1.1, 0, 3, True), (-0.1, 0, 9, True)]}})


@given(
    st.integers(0, 999),
    st.sampled_from([np.asarray, np.float32, lambda p: list(map(csr_array, p))]),
    st.integers(1, 3),
)
def test_arrays_agree_with_value_iteration(seed, form, reward_axes):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.ones(5), (3, 5))
    rewards = rng.normal(size=[(5,), (5, 3), (3, 5, 5)][reward_axes - 1])
    paid = (chances * rewards).sum(axis=2) if reward_axes == 3 else rewards.T
    values = np.zeros(5)
    for _ in range(100):
        values = (paid + 0.8 * chances @ values).max(axis=0)
    assert rlkatas.solve((form(chances), rewards), gamma=0.8).values == pytest.approx(
        values, abs=1e-5
    )


def test_arrays_of_the_wrong_shape_say_what_fits():
    with pytest.raises(RlkatasError, match=r"actions x states x states.*R has shape \(4,\)"):
        rlkatas.solve((np.ones((2, 3, 3)) / 3, np.zeros(4)))


def test_a_gymnasium_environment_is_taken_as_it_is():
    lake = pytest.importorskip("gymnasium").make("FrozenLake-v1")
    assert rlkatas.solve(lake, gamma=0.99).value == pytest.approx(
        rlkatas.solve("frozen-lake").value
    )
