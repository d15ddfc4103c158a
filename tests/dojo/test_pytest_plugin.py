import re
import subprocess
import sys

import pytest

from rlkatas_dojo.plugin import rlkatas_katas

OWN_TEST = """
import helper
from kata import {0}

def test_mine():
    import kata
    assert kata.{0} is {0} and helper.NAME == "{0}"
"""


@pytest.fixture
def room(cli, here):
    cli("dojo start . --track q-learning,encode-state,tuning")
    for name, function in [("q-learning", "update"), ("encode-state", "encode")]:
        source = rlkatas_katas()[name].text("solution.py")
        (here / name / "kata.py").write_text(source.replace(".max()", ".argmax()"))
        (here / name / "test_kata.py").write_text(OWN_TEST.format(function))
        (here / name / "helper.py").write_text(f"NAME = {function!r}")
    return here


def run_pytest(folder, *arguments):
    """The outcome of each test, and all that was printed."""
    command = [sys.executable, "-P", "-m", "pytest", "-v", *arguments]
    out = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60).stdout
    return dict(re.findall(r"(?m)^(\S+::\w+) ([A-Z]+)", out.replace("\\", "/"))), out


def test_each_task_is_a_test_and_learners_own_tests_do_not_collide(room, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # only to save time
    outcomes, out = run_pytest(room)
    assert next(iter(outcomes.items())) == ("q-learning/kata.py::test_task_1", "FAILED")
    assert "Diagnosis" in out and "argmax" in out and "ERROR" not in out
    assert outcomes["encode-state/kata.py::test_task_2"] == "PASSED"
    assert [outcomes[test] for test in outcomes if "test_mine" in test] == ["PASSED"] * 2
    assert {outcomes[test] for test in outcomes if "tuning" in test} == {"FAILED"}


def test_one_task_runs_from_its_folder_and_outside_the_process_of_pytest(room, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    (room / "tuning" / "kata.py").write_text("import os\nos._exit(0)")
    outcomes, out = run_pytest(room / "tuning", "kata.py::test_task_1")
    assert list(outcomes.values()) == ["FAILED"] and "crashed" in out
