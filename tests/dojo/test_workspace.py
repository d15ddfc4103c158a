import io
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from rlkatas_dojo.plugin import KATAS
from support import RLKATAS, ROOT, posix_only


@pytest.fixture
def dojo(cli, here, monkeypatch):
    cli("dojo start room")
    monkeypatch.chdir(here / "room")
    return here / "room"


def statuses(cli):
    return {kata["name"]: kata["status"] for kata in cli("dojo list --json").json["katas"]}


def test_a_workspace_holds_no_checks_or_solutions(cli, dojo):
    assert list(statuses(cli).values()) == ["not-started"] * len(KATAS)
    assert {file.name for file in dojo.glob("[!.]*/*")} == {"README.md", "kata.py"}


def test_progress_follows_the_file(cli, dojo):
    file, solution = dojo / "q-learning" / "kata.py", cli("dojo solution 6 --yes").out
    assert cli("dojo check q-learning").status == 1
    file.write_text(solution)
    passed = cli("dojo check q-learning")
    assert passed.status == 0 and "earns 7.93 of a possible 7.93" in passed.out
    assert passed.out.endswith("Passed q-learning.\n")  # the verdict has scrolled away by then
    assert statuses(cli)["q-learning"] == "passed"
    file.write_text(solution.replace(".max()", ".argmax()"))
    assert statuses(cli)["q-learning"] == "wrong"
    assert "argmax" in cli("dojo check q-learning --json").json["diagnosis"]


def test_the_kata_defaults_to_the_folder_that_you_are_in(cli, dojo, monkeypatch):
    assert cli("dojo hint --json").json["name"] == "encode-state"
    monkeypatch.chdir(dojo / "tuning")
    assert cli("dojo hint --json").json["name"] == "tuning"


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("n\n", 2), ("", 2)])
def test_solution_asks_first(cli, dojo, monkeypatch, answer, status):
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    result = cli("dojo solution q-learning")
    assert (result.status, "def update" in result.out) == (status, status == 0)


def test_reset_keeps_every_earlier_attempt(cli, dojo):
    file = dojo / "tuning" / "kata.py"
    stub = file.read_text()
    for attempt in ("first", "second"):
        file.write_text(attempt)
        cli("dojo reset tuning --yes")
    assert file.read_text() == stub
    assert [backup.read_text() for backup in sorted(file.parent.glob("*.bak"))] == [
        "first",
        "second",
    ]


def test_start_again_adds_what_is_missing_and_touches_no_work(cli, dojo):
    for name in ("kata.py", "README.md"):
        (dojo / "tuning" / name).write_text("mine")
    shutil.rmtree(dojo / "any-disks")
    assert cli("dojo start . --json").json["added"] == ["any-disks"]
    assert {file.read_text() for file in (dojo / "tuning").iterdir()} == {"mine"}


def test_a_workspace_of_0_1_0_opens_whole_and_start_only_adds_to_it(cli, here):
    shutil.unpack_archive(ROOT / "tests" / "data" / "workspace-0.1.0.zip", here)
    before = {file: file.read_bytes() for file in here.rglob("*") if file.suffix in (".py", ".md")}
    found = statuses(cli)
    assert (found.pop("encode-state"), found.pop("q-learning")) == ("passed", "wrong")
    assert list(found.values()) == ["not-started"] * (len(KATAS) - 2)
    assert len(cli("dojo hint q-learning --json").json["hints"]) == 2  # one was given before
    assert cli("dojo start . --json").json["added"] == list(KATAS)[13:]
    assert (here / "pytest.ini").exists()
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize("file", ["progress.json", "settings.json"])
@pytest.mark.parametrize(
    ("text", "advice"), [('{"version": 2, "katas": {}}', "Upgrade"), ("[", "Delete it")]
)
def test_a_newer_or_damaged_file_is_left_alone(cli, dojo, file, text, advice):
    (dojo / ".dojo" / file).write_text(text)
    assert advice in cli("dojo start .").err and (dojo / ".dojo" / file).read_text() == text


def test_outside_a_workspace_it_says_how_to_make_one(cli):
    assert "dojo start DIR" in cli("dojo list").err


@posix_only
@pytest.mark.parametrize("options", [[], pytest.param(["--poll"], marks=pytest.mark.slow)])
def test_watch_survives_a_crash_and_moves_on_after_a_pass(cli, dojo, options):
    process = subprocess.Popen(
        [*RLKATAS, "dojo", "watch", *options], stdout=subprocess.PIPE, text=True
    )
    watchdog = threading.Timer(60, process.kill)
    watchdog.start()
    verdicts, saves = [], ["raise SystemExit", cli("dojo solution 1 --yes").out]
    for line in process.stdout:
        if line.startswith("Kata "):
            verdicts.append(line.partition(", ")[2].strip())
        elif line.startswith("Watching") and saves:
            (dojo / "draft").write_text(saves.pop(0))
            (dojo / "draft").replace(dojo / "encode-state" / "kata.py")
        elif line.startswith("Watching"):
            process.send_signal(signal.SIGINT)
    watchdog.cancel()
    process.stdout.close()
    first = [f"encode-state: {status}" for status in ("not-started", "crashed", "passed")]
    assert (verdicts, process.wait()) == ([*first, "taxi-rules: not-started"], 0)
