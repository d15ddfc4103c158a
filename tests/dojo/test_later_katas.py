"""Katas 21 to 26, on answers that are neither their solutions nor their listed pitfalls."""

import runpy

import numpy as np
import pytest

from rlkatas_dojo import Wrong
from rlkatas_dojo.katas.calls import Call, module
from rlkatas_dojo.plugin import rlkatas_katas

KATAS = rlkatas_katas()


def check(name, old="", new="", file="solution.py"):
    source = KATAS[name].text(file)
    assert old in source
    checks = runpy.run_path(str(KATAS[name].folder / "checks.py"))
    checks["check"](module(source.replace(old, new)))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("double-q", "< 0.5", "< 0.65"),
        ("double-q", "rng.random()", "np.random.default_rng().random()"),
        ("n-step", "t + n,", "t + n + 1,"),
        ("dyna", "range(steps)", "range(max(steps, 1))"),
        ("dyna", "= (reward, next_state, terminated)", "= reward"),
        ("traces", "np.zeros(len(values))", "np.ones(len(values))"),
        ("reinforce", "preferences.max()", "preferences.mean()"),
        ("find-the-bug", "else q[there].max()", "else max(0, q[there].max())"),
        ("find-the-bug", "here, done = env.reset()", "here, done = env.reset(seed=3)"),
        ("find-the-bug", "rng.choice(np.flatnonzero(row == row.max()))", "2 - row[::-1].argmax()"),
    ],
)
def test_an_unlisted_mistake_fails_with_no_diagnosis(name, old, new):
    with pytest.raises(Wrong) as failure:
        check(name, old, new)
    assert failure.value.pitfall is None


def test_a_learner_may_be_mended_in_another_way():
    check("find-the-bug", "env.n_actions), 0.0)", "env.n_actions), 0, dtype=np.float32)")


def test_the_stub_of_find_the_bug_is_the_solution_with_its_five_bugs():
    kata = KATAS["find-the-bug"]
    checks, source = runpy.run_path(str(kata.folder / "checks.py")), kata.text("solution.py")
    for name in ("LOST", "RECKLESS", "RUT", "INFLATED", "SHORT"):
        source = checks[name].spoil(source)
    assert source.partition("def lake")[2] == kata.text("stub.py").partition("def lake")[2] != ""


def test_a_failing_call_runs_when_pasted():
    names = vars(module(KATAS["dyna"].text("solution.py")))
    model = {(0, 1): (8.0, 1, True)}
    arguments = {
        "q": np.zeros((2, 2)),
        "model": model,
        "steps": 2,
        "alpha": 0.5,
        "gamma": 0.9,
        "rng": None,
    }
    exec(f"if True:\n{Call('plan', arguments)}", names)
    assert names["q"][0, 1] == 6
