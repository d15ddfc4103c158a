"""In one lasting Python, the verdicts are those of the terminal's fresh processes."""

from dataclasses import asdict, replace

import pytest

import rlkatas_dojo
from rlkatas_dojo.grading.locating import locate
from rlkatas_web.course import course_of
from rlkatas_web.dojo import calls, grading
from rlkatas_web.site import Site

pytestmark = pytest.mark.usefixtures("timed")


def answer(site, old="", new=""):
    source = site.katas["q-learning"].text("solution.py")
    assert old in source
    return source.replace(old, new, 1)


def work(source, **progress):
    return {"files": {"q-learning/kata.py": source}, "progress": progress}


def check(site, source):
    return calls.check(site, "q-learning", work(source))["verdict"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("0.0 if terminated else ", ""),
        ("reward + gamma", "reward - gamma"),
        ("    target =", "    print('<b>', state); 1 / 0\n    target ="),
        ("    target =", "    input()\n    target ="),
        ("-> None:", "-> None"),
    ],
    ids=["right", "pitfall", "located", "crash", "input", "syntax"],
)
def test_a_verdict_is_the_terminals(site, tmp_path, old, new):
    kata, file = site.katas["q-learning"], tmp_path / "q-learning" / "kata.py"
    file.parent.mkdir()
    file.write_text(answer(site, old, new))
    ours, theirs = grading.grade(kata, file), rlkatas_dojo.grade(kata, file)
    if old in ("reward + gamma", "-> None:"):
        ours, theirs = grading.locate(kata, file, ours), locate(kata, file, theirs)
        assert ours.line in (14, 17)
    assert asdict(ours) == asdict(theirs)


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "[n for n in itertools.count() if n < 0]",
        "while True:\n        try: state += 1\n        except: pass",
        "try:\n        while True: pass\n    except: pass",
    ],
)
def test_an_endless_loop_gets_its_verdict(site, tmp_path, loop):
    file = tmp_path / "q-learning" / "kata.py"
    file.parent.mkdir()
    file.write_text(
        "import itertools; " + answer(site, "    target =", f"    {loop}\n    target =")
    )
    verdict = grading.grade(replace(site.katas["q-learning"], seconds=0.1), file)
    assert (verdict.status, verdict.task) == ("timeout", 1) and 17 <= verdict.line <= 19


@pytest.mark.parametrize(
    "slip", ["np.random.seed = 0", "import math; math.isclose = None", "np.seterr(all='raise')"]
)
def test_one_check_cannot_spoil_the_next(site, slip):
    check(site, answer(site) + slip)
    assert check(site, answer(site) + "np.float64(1e-308) / 1e100")["status"] == "passed"


def test_one_check_cannot_help_the_next(site):
    misspelt = answer(site, "q[next_state].max()", "np.maxx(q[next_state])")
    assert check(site, misspelt + "np.maxx = np.max")["status"] == "passed"
    assert check(site, misspelt)["status"] == "crashed"


def test_a_module_beside_the_kata_is_read_afresh_each_time(site):
    def status(helper):
        given = work("from my_rule import update")
        given["files"]["q-learning/my_rule.py"] = helper
        return calls.check(site, "q-learning", given)["verdict"]["status"]

    assert (status(answer(site, "+ gamma", "- gamma")), status(answer(site))) == ("wrong", "passed")


def test_hints_go_on_from_those_given_for_the_failing_task(site):
    source = answer(site, "0.0 if terminated else ", "")
    first = calls.hint(site, "q-learning", work(source))
    second = calls.hint(site, "q-learning", work(source, **{"q-learning": first["notes"]}))
    assert second["hints"] == site.katas["q-learning"].hints_for(2) != first["hints"]


def test_the_course_follows_the_facilitators_choices(site):
    course = course_of(Site(site.registry, "6,tuning", solutions=False))
    assert course["track"] == ["q-learning", "tuning"]
    assert {kata["solution"] for kata in course["katas"]} == {None}
    assert [kata["name"] for kata in course["katas"] if not kata["exhibit"]] == ["tuning"]
