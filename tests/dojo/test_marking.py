import csv
import io
import sys

import pytest

from rlkatas_dojo import Verdict, marking
from rlkatas_dojo.plugin import KATAS, rlkatas_katas

KATA = rlkatas_katas()["q-learning"]
RIGHT = KATA.text("solution.py")
WRONG = RIGHT.replace(".max()", ".argmax()")


@pytest.fixture
def hand_in(here):
    def write(folder, source, file="q-learning/kata.py"):
        path = here / "class" / folder / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source if isinstance(source, bytes) else source.encode())

    return write


def test_odd_submissions_spoil_no_other_mark(cli, here, hand_in, monkeypatch):
    monkeypatch.setitem(KATAS, "q-learning", 0.5)
    hand_in("ada/repository/katas", RIGHT)
    hand_in("ada/.git", WRONG)
    hand_in("=bob", WRONG)
    hand_in("cy/new", WRONG)
    hand_in("cy/old", KATA.text("stub.py").replace("\n", "\r\n"))
    hand_in("di", b"\xff\xfe\x00x")
    hand_in("ed", "while True: pass")
    hand_in("flo", "import os, sys\nos.remove('kata.py')\nsys.exit('\\x1b[2J')")
    hand_in("gus", '{"katas": {"q-learning": {"status": "passed"}}}', ".dojo/progress.json")
    hand_in("hal", "import sys\nsys.path.append('..')\nfrom shared import update")
    hand_in("hal", RIGHT, "shared.py")
    hand_in("", "", "ivy.zip")
    before = {file: file.read_bytes() for file in here.rglob("*") if file.is_file()}
    result = cli("dojo grade class --out marks.csv")
    rows = list(csv.DictReader(io.StringIO((here / "marks.csv").read_text("utf-8"))))
    assert {row["learner"]: row["status"] for row in rows} == {
        "'=bob": "wrong",
        "ada": "passed",
        "cy/new": "wrong",
        "cy/old": "not-started",
        "di": "crashed",
        "ed": "timeout",
        "flo": "crashed",
        "gus": "not-started",
        "hal": "passed",
    }
    assert "argmax" in rows[0]["diagnosis"] and "2 x q-learning" in result.out
    assert (
        result.status == 0 and "runs the learners' code" in result.err and "ivy.zip" in result.err
    )
    assert {f: f.read_bytes() for f in here.glob("class/**/*") if f.is_file()} == before


def test_equal_answers_run_once_and_stubs_not_at_all(cli, hand_in, monkeypatch):
    verdicts = [Verdict("passed")]
    monkeypatch.setattr(marking, "grade", lambda *_: verdicts.pop(0))
    for learner, source in [("ada", RIGHT), ("bob", RIGHT), ("cy", KATA.text("stub.py"))]:
        hand_in(learner, source)
    marks = cli("dojo grade class --jobs 2 --json").json["marks"]
    assert [mark["status"] for mark in marks] == ["passed", "passed", "not-started"]


@pytest.mark.parametrize(("answer", "option", "runs"), [("n", "", 0), ("y", "", 1), ("", "-y", 1)])
def test_on_a_terminal_it_asks_first(cli, hand_in, monkeypatch, answer, option, runs):
    ran, keyboard = [], io.StringIO(answer + "\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr(marking, "grade", lambda *_: ran.append(1) or Verdict("passed"))
    hand_in("ada", RIGHT)
    assert (cli(f"dojo grade class {option}").status, len(ran)) == (0 if runs else 2, runs)


@pytest.mark.parametrize(
    ("line", "message"),
    [("nowhere", "not a folder"), (".", "holds no work"), (". --out a.xlsx", "must end in .csv")],
)
def test_bad_input_gets_one_message(cli, line, message):
    result = cli(f"dojo grade {line}")
    assert result.status == 2 and message in result.err
