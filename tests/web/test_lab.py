"""The lab shows the terminal's runs, and marks only what the solver calls wrong."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rlkatas
from rlkatas import RlkatasError
from rlkatas_web.lab import session
from rlkatas_web.lab.comparison import RIGHT, WRONG, WRONG_ELSEWHERE
from support import SMALL_ENVIRONMENTS


def finish(lab):
    while not (frame := lab.advance(10**6))["ending"]:
        pass
    return frame


def own(site, kata, *edits):
    source = site.katas[kata].text("solution.py")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return {"agent": f"kata:{kata}", "files": {f"{kata}/kata.py": source}}


@settings(max_examples=15)
@given(
    agent=st.sampled_from(["q-learning", "sarsa", "monte-carlo", "dyna-q", "r-max", "reinforce"]),
    env=st.sampled_from(["hanoi", "gridworld", "river-swim"]),
    seed=st.integers(0, 99),
    pieces=st.lists(st.sampled_from(["step", "finish_episode", 1, 7, 100]), max_size=6),
)
def test_a_run_is_the_terminals_however_it_is_cut(lab, agent, env, seed, pieces):
    opened, _ = lab(env, agent, seed=str(seed), episodes="8", max_steps="30")
    for piece in pieces:
        opened.advance(piece) if isinstance(piece, int) else getattr(opened, piece)()
    frame = finish(opened)
    whole = rlkatas.train(env, agent, seed=seed, episodes=8, max_steps=30, engine="python")
    assert (frame["steps"], frame["ending"]["score"]) == (whole.steps, str(whole.score))
    assert frame["ending"]["causes"] == whole.causes
    if whole.agent.values() is not None:
        assert frame["learned"]["values"] == whole.agent.values().tolist()


def test_a_run_with_no_length_stops_where_the_terminals_does(lab):
    frame, whole = finish(lab("hanoi")[0]), rlkatas.train("hanoi", "q-learning")
    assert (frame["steps"], frame["is_optimal"]) == (whole.steps, True)
    assert WRONG not in frame["learned"]["marks"]
    assert frame["curves"]["scores"][1][-1] == 94


@pytest.mark.parametrize("env", SMALL_ENVIRONMENTS)
def test_every_environment_opens_and_its_solver_makes_no_marked_mistake(lab, env):
    _, opened = lab(env, "policy-iteration")
    assert set(opened["frame"]["learned"]["marks"]) == {RIGHT}
    assert opened["best"] == pytest.approx(rlkatas.solve(env).optimal_value)


def test_marks_tell_mistakes_on_the_way_from_those_off_it(lab):
    opened, _ = lab("cliff-walking", "sarsa", agent_params={"epsilon": "0.1"}, episodes="300")
    marks = np.array(finish(opened)["learned"]["marks"])
    whole = rlkatas.train("cliff-walking", "sarsa", {}, {"epsilon": 0.1}, episodes=300)
    assert set(np.flatnonzero(marks == WRONG)) == set(whole.mistakes.states) != set()
    values = rlkatas.solve("cliff-walking").values
    taken = whole.table.action_values(values)[np.arange(48), whole.policy]
    assert (marks == WRONG_ELSEWHERE).any() and (taken < values)[marks != RIGHT].all()
    assert (taken == values)[:37][marks[:37] == RIGHT].all()


def test_a_policy_that_has_no_likeliest_action_gets_no_arrows(lab):
    assert set(lab("hanoi", "random")[1]["frame"]["learned"]["actions"][:-1]) == {-1}


def test_a_predictor_is_held_to_its_own_policy(lab):
    _, opened = lab("random-walk", "td")
    assert opened["exact"]["values"][1:6] == pytest.approx(np.arange(1, 6) / 6)
    assert opened["exact"]["actions"] is None


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"env": "taxy"}, "Did you mean taxi?"),
        ({"env": "mdp.csv"}, "Unknown environment"),
        ({"env": "kata:q-learning"}, "cannot be the lab's environment"),
        ({"agent": "kata:../x"}, "Unknown kata"),
        ({"env": "hanoi", "env_params": {"disks": "14"}}, "The lab takes 10,000 states"),
        ({"agent_params": {"alpha": "2"}}, "alpha must be"),
        ({"seed": "x"}, "seed must be"),
        ({"env": "frozen-lake", "env_params": {"map": "SH/HG"}}, "row 1 of 2: no goal can be"),
    ],
)
def test_bad_settings_get_one_message(lab, given, words):
    assert words in lab(**given)[1]["problem"]


def test_a_learners_wrong_update_is_what_runs(lab, site):
    right = finish(lab("hanoi", episodes="40", **own(site, "q-learning"))[0])
    wrong = finish(lab("hanoi", episodes="40", **own(site, "q-learning", "+ gamma", "- gamma"))[0])
    assert (right["is_optimal"], wrong["is_optimal"]) == (True, False)


@pytest.mark.parametrize(
    ("line", "words"),
    [("1 / 0", "kata.py, line 17"), ("while True: pass", "still running"), ("input()", "input()")],
)
def test_a_learners_crash_or_loop_ends_in_a_message(lab, site, monkeypatch, line, words):
    opened, _ = lab("hanoi", **own(site, "q-learning", "    target =", f"    {line}\n    target ="))
    monkeypatch.setattr(session, "SECONDS", 0.2)
    with pytest.raises(RlkatasError) as caught:
        opened.advance(5)
    assert words in str(caught.value)


def test_a_driver_is_told_what_a_wrong_action_loses(lab):
    opened, _ = lab("cliff-walking")
    opened.drive()
    fall = opened.drive(1)
    assert fall["remark"] == "right: reward -100. up was better, by 100 in value."
    for action in [0, *[1] * 11, 2]:
        report = opened.drive(action)
        assert not report["was_wrong"]
    assert report["is_over"] and "return is -113, with 1 wrong action." in report["summary"]


def test_a_loop_that_a_tight_limit_cuts_short_does_not_beat_the_optimum(lab):
    _, opened = lab("cliff-walking", max_steps="5")
    assert (opened["best"], opened["frame"]["score"]) == (-13, None)
