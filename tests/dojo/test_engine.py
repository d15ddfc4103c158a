"""Tasks, diagnoses and located lines, on a small kata that is quick to grade."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest

from rlkatas_dojo import Kata, as_code, grade, pay_off
from rlkatas_dojo.grading.edits import edits
from rlkatas_dojo.grading.in_process import check_here, debug
from rlkatas_dojo.grading.locating import locate

CHECKS = """
import numpy as np
from rlkatas_dojo import Pitfall, Wrong, expect, suspecting, task

SQUARES = Pitfall("squares", "It squares.", "2 * x", "x * x")
FROM_ZERO = Pitfall("from-0", "It starts at 0.", "max(values)", "max(0, *values)")
NO_LAST = Pitfall("no-last", "It never draws the last.", "integers(n)", "integers(n - 1)")

class Secret:
    pass

def check(code):
    with task(1):
        found = {x: code.double(x) for x in (2, 3, 5, -1)}
        for x in found:
            expect(f"double({x})", found[x], 2 * x, suspects={SQUARES: x * x})
    with task(2):
        with suspecting(FROM_ZERO):
            expect("negative", code.top(np.array([-3.0, -1.0]), Secret()), -1)
        for values in ([1.0, 4.0], [-7.0, 2.0], [-2.0]):
            expect("mixed", code.top(np.array(values), Secret()), max(values))
    with task(3):
        for n in (3, 5):
            rng = np.random.default_rng(0)
            drawn = [code.draw(n, rng) for _ in range(80)]
            if set(drawn) != set(range(n)):
                is_short = n == 3 and set(drawn) == {0, 1}
                raise Wrong(f"It drew {drawn}.", NO_LAST if is_short else None)

def pay_off(code):
    return ["Twice 4", f"is {code.double(4)}."]
"""
DOUBLE = "def double(x):\n    return 2 * x\n"
TOP = "def top(values, env):\n    return max(values)\n"
DRAW = "def draw(n, rng):\n    return rng.integers(n)\n"


@pytest.fixture
def kata(tmp_path):
    (folder := tmp_path / "kata").mkdir()
    (folder / "checks.py").write_text(CHECKS)
    (folder / "solution.py").write_text(DOUBLE + TOP + DRAW)
    return Kata(folder)


@pytest.fixture
def saved(here):
    def save(source):
        (here / "kata.py").write_text(source)
        return here / "kata.py"

    return save


def in_cells(kata, source):
    namespace = {}
    exec(source, namespace)
    return check_here(kata, namespace)


@pytest.mark.parametrize(
    ("source", "status", "task"),
    [
        ("", "not-started", 1),
        ("def double(x): raise NotImplementedError", "not-started", 1),
        (DOUBLE, "in-progress", 2),
        (DOUBLE + TOP + "def draw(n, rng): raise NotImplementedError", "in-progress", 3),
        (DOUBLE + "def top(values, env): return 7", "wrong", 2),
        (DOUBLE.replace("return", "breakpoint(); return") + TOP + DRAW, "passed", None),
    ],
)
def test_progress_shows_task_by_task(kata, source, status, task):
    verdict = in_cells(kata, source)
    assert (verdict.status, verdict.task, verdict.tasks) == (status, task, 3)


@pytest.mark.parametrize(
    ("source", "pitfall"),
    [
        ("def double(x): return x ** 2", "squares"),
        ("def double(x): return 5 * x - 6", None),  # the same at 2 and 3 only
        ("def double(x): return 9 if x == 3 else 2 * x", None),
        (DOUBLE + "def top(values, env): return values.max(initial=0)", "from-0"),
        (DOUBLE + "def top(values, env): return max(abs(values))", None),
        (DOUBLE + "def top(values, env): return values.top()", None),
        (DOUBLE + TOP + "def draw(n, rng): return int(rng.random(2)[1] * (n - 1))", "no-last"),
        (DOUBLE + TOP + "def draw(n, rng): return rng.integers(2 if n == 3 else n)", None),
    ],
)
def test_a_pitfall_is_named_only_if_it_explains_every_case(kata, source, pitfall):
    verdict = in_cells(kata, source)
    assert verdict.status in ("wrong", "crashed") and verdict.pitfall == pitfall


def test_a_later_case_that_never_ends_leaves_the_verdict_standing(kata, saved):
    source = (
        DOUBLE + "import time\ndef top(values, env): return 0 if values[1] < 0 else time.sleep(60)"
    )
    verdict = grade(replace(kata, seconds=0.1), saved(source))
    assert (verdict.status, verdict.task, verdict.pitfall) == ("wrong", 2, None)


def test_a_crash_gives_its_line_and_a_call_to_paste_and_no_object_of_the_checks(kata, saved):
    verdict = grade(kata, saved(DOUBLE + "def top(values, env):\n    values[0] = 9\n    env.size"))
    assert verdict.line == 5 and "Secret" not in verdict.message
    assert "top(np.array([-3.0, -1.0]), env)" in str(verdict).splitlines()


def test_a_slow_import_and_a_breakpoint_do_not_fail(kata, saved):
    file = saved("import slow\nbreakpoint()\n" + DOUBLE + TOP + DRAW)
    file.with_name("slow.py").write_text("import heavy")
    (file.parent / "lib").mkdir()
    (file.parent / "lib/heavy.py").write_text("import time; time.sleep(1)")
    file.write_text("import sys; sys.path.append('lib')\n" + file.read_text())
    assert grade(replace(kata, seconds=0.2), file).status == "passed"


def test_the_line_is_found_among_edits_that_loop_and_is_not_given_away(kata, saved):
    source = DOUBLE + (
        "def top(values, env):\n"
        "    best, i = values[0], 0\n"
        "    while i < len(values):\n"
        "        best = min(best, values[i])\n"
        "        i += 1\n"
        "    return best\n"
    )
    file = saved(source)
    verdict = locate(kata, file, in_cells(kata, source))
    assert verdict.line == 6 and "line 6: min(best, values[i])" in verdict.message
    assert "max" not in verdict.message and verdict.status == "wrong"
    assert [path.name for path in file.parent.glob("*.py")] == ["kata.py"]
    assert file.read_text() == source


def test_a_slip_made_twice_is_found_and_a_harmless_third_is_not_named(kata, saved):
    source = "def double(x):\n x = x // 1\n a = x // 2\n b = x // 2\n return 2 * (a + b)"
    verdict = locate(kata, saved(source), in_cells(kata, source))
    assert re.findall(r"line (\d):", verdict.message) == ["3", "4"]


def test_an_edit_that_fails_a_later_task_is_offered_with_a_doubt(kata, saved):
    for rest, doubts in ((TOP, False), ("def top(values, env): return 7", True)):
        source = DOUBLE.replace("2", "3") + rest
        verdict = locate(kata, saved(source), in_cells(kata, source))
        assert verdict.line == 2 and ("may lie elsewhere" in verdict.message) == doubts


def test_an_edit_that_mends_only_the_first_case_points_at_nothing(kata, saved):
    source = "def double(x):\n    return 4"
    verdict = in_cells(kata, source)
    assert locate(kata, saved(source), verdict) == verdict


def test_the_debugger_stops_in_the_failing_call_not_the_last(kata, saved, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("p 'x is', x\nq\n"))
    verdict = debug(kata, saved("def double(x):\n    return 2 * x + (x == 5)"))
    assert verdict.status == "wrong" and "('x is', 5)" in capsys.readouterr().out


def test_a_pay_off_may_be_text(kata):
    assert pay_off(kata, kata.folder / "solution.py").message == "Twice 4\nis 8."


def test_values_print_as_code_that_makes_them():
    value = {"q": np.array([[0.1 + 0.2, -np.inf]] * 20), "rest": [(np.int64(1),), {2}, None]}
    np.testing.assert_equal(eval(as_code(value)), value)


@pytest.mark.parametrize(
    ("wrong", "line"),
    [
        ("t = 0\n for x in xs:\n  t = x * 2\n return t", 4),
        ("t = 0\n for x in xs:\n  t += x * 2\n  return t", 5),
        ("for x in xs:\n  t = 0\n  t += x * 2\n return t", 3),
        ("é = 'é'; return xs[0] + xs[1] * 2", 2),
        ("if not xs:\n  return 0\n elif xs:\n  return round(sum(xs)) * 2", 5),
    ],
)
def test_edits_undo_common_slips(wrong, line):
    def mends(edit):
        namespace = {}
        exec(edit.source, namespace)
        try:
            return namespace["f"]([1.25, 7.0]) == 16.5
        except Exception:
            return False

    tried = (e for e in edits(f"def f(xs):\n {wrong}\n") if "while" not in e.source)
    assert next(filter(mends, tried)).line == line
