"""Tracks, tasks, hints, and checking files that are not a workspace's own."""

import io
import re
import sys

import pytest

from rlkatas_dojo import notebook
from rlkatas_dojo.plugin import KATAS, rlkatas_katas
from rlkatas_dojo.tracks import TRACKS

RIGHT = rlkatas_katas()["q-learning"].text("solution.py")
PLUGIN = """
from pathlib import Path
from rlkatas import hookimpl
from rlkatas_dojo import Kata

@hookimpl
def rlkatas_katas():
    return {"sums": Kata(Path(__file__).parent / "source")}
"""
SUMS = {
    "README.md": "# Sums\n",
    "stub.py": "".join(f"def {n}():\n    raise NotImplementedError\n" for n in ("one", "two")),
    "solution.py": "def one():\n    return 1\ndef two():\n    return 2\n",
    "hints.md": "Task 1. a\n---\nTask 1. b\n---\nTask 2. c\n---\nTask 2. d\n",
    "checks.py": """
from rlkatas_dojo import expect, task

def check(code):
    with task(1):
        expect("one()", code.one(), 1)
    with task(2):
        expect("two()", code.two(), 2)
""",
}


@pytest.fixture
def sums(cli, here):
    """Runs a dojo command in a workspace of one tiny kata."""
    (here / "source").mkdir()
    (here / "offer.py").write_text(PLUGIN)
    for name, text in SUMS.items():
        (here / "source" / name).write_text(text)

    def run(line):
        return cli(f"dojo {line} --plugin offer.py")

    run("start . --track sums")
    return run


def listed(cli):
    return [kata["name"] for kata in cli("dojo list --json").json["katas"]]


def test_the_tracks_name_only_katas_that_exist():
    assert {name for track in TRACKS.values() for name in track.split()} <= set(KATAS)


@pytest.mark.parametrize("track", TRACKS)
def test_the_first_kata_of_a_track_to_use_a_term_defines_it(track):
    katas = rlkatas_katas()
    texts = [katas[name].text("README.md").lower() for name in TRACKS[track].split()]
    for term in ("episode", "terminate", "truncated", "policy", "reward", "discount", "greedy"):
        first = next(text for text in texts if term in text)
        assert re.search(rf"\*[\w -]*{term}[\w -]*\*", first), (term, first.partition("\n")[0])


def test_a_track_is_remembered_and_followed_and_katas_keep_their_numbers(cli, here):
    cli("dojo start . --track Q_Learning,3,1")
    assert {file.parent.name for file in here.glob("*/kata.py")} == set(listed(cli))
    assert cli("dojo start . --json").json["added"] == []
    assert listed(cli) == ["q-learning", "hanoi-rules", "encode-state"]
    (here / "q-learning" / "kata.py").write_text(RIGHT)
    assert cli("dojo hint").out.startswith("Kata 3 (2 of 3 in your track), hanoi-rules")
    assert cli("dojo hint 1 --json").json["name"] == "encode-state"
    assert "--track all" in cli("dojo check tuning").out
    cli("dojo start . --track all")
    assert listed(cli) == list(KATAS) and (here / "q-learning" / "kata.py").read_text() == RIGHT


@pytest.mark.parametrize("track", ["txtbook", "1,999", ","])
def test_a_bad_track_makes_nothing(cli, here, track):
    assert "Unknown track or kata" in cli("dojo start new --track", track).err
    assert not (here / "new").exists()


def test_solutions_stay_off_until_they_are_turned_on(cli):
    cli("dojo start . --track 6 --no-solutions")
    cli("dojo start .")
    refused = cli("dojo solution 6 --yes")
    assert (refused.status, refused.out) == (2, "")
    assert not any("dojo solution" in cli("dojo hint").out for _ in range(6))
    cli("dojo start . --solutions")
    assert cli("dojo solution 6 --yes").out == RIGHT


def test_progress_and_hints_go_task_by_task(sums, here):
    assert [sums("hint --json").json["hints"] for _ in range(3)][1:] == [
        ["Task 1. a", "Task 1. b"]
    ] * 2
    file = here / "sums" / "kata.py"
    file.write_text(file.read_text().replace("raise NotImplementedError", "return 1", 1))
    assert "sums: in-progress\n[x] task 1  [ ] task 2" in sums("check").out
    assert "in-progress  1/2" in sums("list").out
    assert sums("hint --json").json["hints"] == ["Task 2. c"]
    file.write_text("def (")
    assert sums("hint --json").json["hints"] == ["Task 2. c", "Task 2. d"]


def test_the_line_comes_after_the_verdict(sums, here):
    (here / "sums" / "kata.py").write_text(
        "def one():\n    return 1\ndef two():\n    return 1 - 1\n"
    )
    verdict = sums("check --json").json
    assert (verdict["task"], verdict["tasks"], verdict["line"]) == (2, 2, 4)
    out = sums("check").out
    assert out.count("expected 2") == 1 and out.index("expected 2") < out.index("line 4:")


def test_debug_stops_in_the_failing_call(sums, here, monkeypatch):
    (here / "sums" / "kata.py").write_text("def one():\n    x = 6 * 7\n    return x\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\np 'x is %d' % x\nq\n"))
    result = sums("check --debug")
    assert result.status == 1 and "x is 42" in result.out


def test_a_path_is_graded_itself_and_is_not_your_progress(cli, here, monkeypatch):
    for learner in ("me", "bob"):
        cli(f"dojo start {learner} --track q-learning")
    (here / "bob" / "q-learning" / "kata.py").write_text(RIGHT)
    (here / "answer.py").write_text(RIGHT)
    assert "--kata NAME" in cli("dojo check answer.py").err
    assert cli("dojo check answer.py --kata 6 --json").json["status"] == "passed"
    monkeypatch.chdir(here / "me")
    progress = {file: file.read_text() for file in here.glob("*/.dojo/*")}
    for path in ("../bob/q-learning/kata.py", "../bob/q-learning"):
        assert cli(f"dojo check {path} --json").json["status"] == "passed"
        assert "not one of this workspace's" in cli(f"dojo reset {path} --yes").err
    assert "There is no file" in cli("dojo check ../eve/q-learning/kata.py").err
    assert {file: file.read_text() for file in progress} == progress


def test_a_notebook_shows_a_kata_and_checks_the_functions_in_its_cells():
    page = notebook.show(6)._repr_markdown_()
    assert page.startswith("# Learn from one step") and "def update(" in page
    cells = {"check": notebook.check}
    exec(RIGHT.replace(".max()", ".argmax()") + "\nresult = check('q-learning')", cells)
    assert not cells["result"] and "argmax" in repr(cells["result"])
    exec(RIGHT + "\nresult = check('q-learning')", cells)
    assert cells["result"] and repr(cells["result"]).startswith("q-learning: passed")
