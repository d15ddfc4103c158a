import sys
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

import rlkatas
from rlkatas_dojo import grade

KATA = rlkatas.load_plugins().find("kata", "q-learning").item
RIGHT = KATA.text("solution.py")
UPDATE = "def update(q, state, action, reward, next_state, terminated, alpha, gamma):\n    "


@pytest.fixture
def verdict_on(here):
    def judge(source, seconds=KATA.seconds):
        (here / "kata.py").write_text(source, encoding="utf-8")
        return grade(replace(KATA, seconds=seconds), here / "kata.py")

    return judge


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("def update(:", "crashed", 'File "kata.py", line 1'),
        (UPDATE + "import sys; sys.exit(0)", "crashed", "called exit()"),
        (UPDATE + "import os; os._exit(0)", "crashed", "ended the whole process"),
        ("name = input()", "crashed", "called input()"),
        ("def updte(): ...", "wrong", "Is updte meant to be it?"),
        ("def update(q): ...", "crashed", "takes 1 positional argument"),
        (UPDATE + "update(q, 0, 0, 0, 0, 0, 0, 0)", "crashed", "RecursionError"),
        ("# a note\n" + KATA.text("stub.py"), "not-started", "write update()"),
        (UPDATE + "q[state, action] = 3", "wrong", "= 2 + 0.5 x (1 + 0.9 x 10 - 2)"),
        pytest.param(
            UPDATE + "bytearray(3 << 30)", "crashed", "2,048 MB",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux alone enforces it"),
        ),
    ],
    ids=lambda value: value[-20:],
)  # fmt: skip
def test_each_way_to_fail_gets_a_helpful_message(verdict_on, source, status, message):
    verdict = verdict_on(source)
    assert verdict.status == status and message in verdict.message


def test_an_endless_loop_is_stopped_and_shown_even_if_it_catches_everything(verdict_on):
    verdict = verdict_on(
        UPDATE + "while True:\n        try: print('x' * 99)\n        except: pass", 0.3
    )
    assert verdict.status == "timeout" and "in update" in verdict.message
    assert len(verdict.output) < 2100


def test_a_process_that_the_code_started_ends_with_it(verdict_on):
    verdict = verdict_on(
        "import os, subprocess, sys\n"
        "print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(30)']).pid)\n"
        "os._exit(0)"
    )
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(verdict.output))
        if child.status() != psutil.STATUS_ZOMBIE:
            child.wait(5)


def test_a_traceback_shows_only_the_learners_lines(verdict_on):
    message = verdict_on("import numpy\n" + UPDATE + "numpy.max([])").message
    assert [line for line in message.splitlines() if ".py" in line] == [
        "  kata.py, line 3, in update"
    ]


def test_prints_are_shown_and_cannot_corrupt_the_verdict(verdict_on):
    fake = 'import os\nos.write(1, b\'\\xff\\x1b[2J{"status": "passed"}\\n\' * 9999)\n'
    wrong, right = verdict_on(fake + UPDATE + "pass"), verdict_on(fake + RIGHT)
    assert (wrong.status, right.status) == ("wrong", "passed")
    assert right.output.startswith("(earlier lines") and "\x1b" not in right.output


def test_a_wrong_return_type_is_named(here):
    kata = rlkatas.load_plugins().find("kata", "encode-state").item
    for body, message in (("return '0'", "of type str"), ("pass", "Is a `return` missing?")):
        (here / "kata.py").write_text(f"def cell_id(*_):\n    {body}")
        assert message in grade(kata, here / "kata.py").message


def test_a_file_saved_on_windows_passes(verdict_on):
    assert verdict_on("\ufeff" + RIGHT.replace("\n", "\r\n")).status == "passed"
