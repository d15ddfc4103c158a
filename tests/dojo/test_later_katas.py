"""Katas 21 to 26, on answers that are neither their solutions nor their listed pitfalls."""

import runpy

import pytest

from rlkatas_dojo.grading.in_process import check_here
from rlkatas_dojo.plugin import rlkatas_katas

KATAS = rlkatas_katas()


def verdict_on(name, old, new):
    source, names = KATAS[name].text("solution.py"), {}
    assert old in source
    exec(source.replace(old, new), names)
    return check_here(KATAS[name], names)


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
    verdict = verdict_on(name, old, new)
    assert (verdict.status, verdict.pitfall) == ("wrong", None)


def test_a_learner_may_be_mended_in_another_way():
    mend = "env.n_actions), 0.0)", "env.n_actions), 0, dtype=np.float32)"
    assert verdict_on("find-the-bug", *mend).status == "passed"


def test_the_stub_of_find_the_bug_is_the_solution_with_its_five_bugs():
    kata = KATAS["find-the-bug"]
    checks, source = runpy.run_path(str(kata.folder / "checks.py")), kata.text("solution.py")
    for name in ("LOST", "RECKLESS", "RUT", "INFLATED", "SHORT"):
        source = checks[name].spoil(source)
    assert source.partition("def lake")[2] == kata.text("stub.py").partition("def lake")[2] != ""
