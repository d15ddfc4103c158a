import runpy
import subprocess
import sys

import pytest

from support import ROOT, needs_numba


def output_of(script, *arguments):
    command = [sys.executable, ROOT / "examples" / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
@needs_numba
def test_the_published_findings_hold_and_the_docs_have_these_figures():
    table = output_of("published.py")
    assert table in (ROOT / "docs" / "published-results.md").read_text("utf-8")
    ours = [line.split("|")[-2] for line in table.splitlines()]
    slow, middling, best = ([int(n) for n in cell.split(",")] for cell in ours[6:9])
    assert min(slow) > max(middling) and min(middling) > max(best)
    low, usual, high = map(int, ours[9:12])
    assert abs(low - usual) < 5 and 200 <= high <= 280


@needs_numba
def test_the_docs_table_of_agents_comes_from_its_script(capsys):
    page = (ROOT / "docs" / "agents.md").read_text("utf-8")
    script = runpy.run_path(str(ROOT / "examples" / "agent_table.py"))
    for group in script["GROUPS"][:2]:  # the last holds car rental, which is slow to build
        script["print_table"](group, ["q-learning", "value-iteration"])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 2 * 6 and all(line in page for line in lines)


def test_the_optuna_study_improves_on_its_first_trial(capsys):
    pytest.importorskip("optuna")
    study = runpy.run_path(str(ROOT / "examples" / "optuna_study.py"), run_name="__main__")["study"]
    assert study.best_value > study.trials[0].value + 10


def test_the_notebook_runs_and_shows_its_pictures(here):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", 4)
    nbclient.execute(notebook, timeout=120)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("image/png" in data for data in shown) == 3
    assert any("all passed" in data.get("text/plain", "") for data in shown)
