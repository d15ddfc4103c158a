import csv
import json
import shutil
import subprocess
import time

import numpy as np
import pytest

import rlkatas
from rlkatas import sweep, train
from rlkatas.base import parallel
from rlkatas.cli.arguments import grid
from rlkatas.sweeps.intervals import margin
from rlkatas.sweeps.store import Store
from support import CORRIDOR, RLKATAS, ROOT, posix_only

GRID = {"alpha": [0.1, 1.0]}
FLAKY = """
import os, time
from rlkatas import hookimpl
from rlkatas_agents.q_learning import QLearning

class Flaky(QLearning):
    def __init__(self, task, rng, mood: str = "calm", **settings):
        super().__init__(task, rng, **settings)
        time.sleep(float(os.environ.get("PAUSE", 0)))
        assert mood != "cross"

@hookimpl
def rlkatas_agents():
    return {"flaky": Flaky}
"""


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def eager_workers(monkeypatch):
    monkeypatch.setattr(parallel, "ALONE_SECONDS", 0)


def test_it_ranks_the_grid_with_intervals_over_the_same_runs_that_train_makes():
    best, worst = sweep("taxi", "q-learning", {}, GRID, runs=3, episodes=200, seed=5).results
    assert (best.params, worst.params) == ({"alpha": 1.0}, {"alpha": 0.1})
    runs = [train("taxi", "q-learning", {}, best.params, episodes=200, seed=s) for s in (5, 6, 7)]
    scores = [run.greedy_return for run in runs]
    interval = 4.302653 * np.std(scores, ddof=1) / np.sqrt(3)
    assert best.estimate("greedy_return") == pytest.approx((np.mean(scores), interval))
    assert best.curves[0] == pytest.approx(np.mean([run.history.steps for run in runs], axis=0))
    spread = np.std([run.history.steps for run in runs], axis=0, ddof=1)
    assert best.bands[0] == pytest.approx(4.302653 * spread / np.sqrt(3), abs=1e-4)


def test_each_agent_takes_the_parameters_that_it_has(cli):
    line = "sweep hanoi random,q-learning -a alpha=0.5,1 -e disks=1,2 --runs 2 --json"
    results = cli(line).json["results"]
    assert [result["agent"] for result in results] == ["q-learning"] * 4 + ["random"] * 2
    assert results[0]["params"] == {"alpha": 0.5, "disks": 1}
    assert results[0]["reached_optimum"] == 2 and results[0]["steps_to_optimal"] > 0
    assert "Did you mean alpha" in cli("sweep hanoi q-learning,random -a alhpa=1").err
    assert "1,000,000 runs" in cli("sweep hanoi q-learning -a alpha=0.5,1 --runs 600000").err


def test_results_are_the_same_for_any_number_of_jobs(here, request):
    class FromANotebook(rlkatas.load_plugins().find("agent", "sarsa").item):
        pass

    def once(jobs):
        options = {
            "runs": 3,
            "episodes": 20,
            "jobs": jobs,
            "plugins": CORRIDOR,
            "out": f"{jobs}.csv",
        }
        found = sweep(
            "corridor", ["greedy", FromANotebook], {"length": [4, 9]}, {"epsilon": 0.5}, **options
        )
        return found.summary(), (here / f"{jobs}.csv").read_bytes()

    alone = once(1)
    request.getfixturevalue("eager_workers")
    assert once(2) == alone


def test_long_jobs_go_to_workers_and_tiny_ones_do_not(monkeypatch):
    def work(seconds):
        import os

        time.sleep(seconds)
        return os.getpid()

    monkeypatch.setattr(parallel, "ALONE_SECONDS", 0.05)
    assert len({pid for _, pid in parallel.run_all(work, [0.0] * 5, 2)}) == 1
    assert len({pid for _, pid in parallel.run_all(work, [0.2] + [0.0] * 50, 2)}) > 1


def test_the_same_sweep_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"runs": 2, "episodes": 10, "plugins": CORRIDOR}
    local = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**local) as cluster:
        remote = sweep("corridor", "greedy,sarsa", dask=cluster.scheduler_address, **options)
        assert cluster.scheduler.n_tasks > 0
    assert remote.summary() == sweep("corridor", "greedy,sarsa", **options).summary()


def test_the_csv_is_tidy_and_keeps_text_as_text(cli, here):
    (here / "flaky.py").write_text(FLAKY)
    cli(
        "sweep hanoi flaky -a mood==1+1 -a initial_q=-1,0 --runs 2 --episodes 9 --out out --plugin "
        "flaky.py"
    )
    runs = rows(here / "out" / "runs.csv")
    assert [(run["mood"], run["initial_q"], run["seed"]) for run in runs] == [
        ("'=1+1", start, seed) for start in ("-1.0", "0.0") for seed in "01"
    ]
    assert len(rows(here / "out" / "curves.csv")) == 2 * 9
    frame = pytest.importorskip("pandas").read_csv(here / "out" / "runs.csv")
    assert [frame[name].dtype.kind for name in ("initial_q", "steps", "optimal")] == ["f", "i", "b"]


def test_it_resumes_but_never_reuses_runs_of_other_settings_or_code(cli, here):
    (here / "flaky.py").write_text(FLAKY)
    line = "sweep hanoi flaky --episodes 5 --out out.csv --plugin flaky.py --json --runs"
    first = cli(line, 2).json
    assert cli(line, 2).json == first | {"reused": 2}
    assert cli(line, 3).json["reused"] == 2
    for change in ("-a alpha=0.5", "-e disks=2", "--max-steps 50", "--seed 9", "--episodes 6"):
        assert cli(f"{line} 2 {change}").json["reused"] == 0
    (here / "flaky.py").write_text(FLAKY.replace('"cross"', '"sulky"'))
    assert cli(line, 2).json["reused"] == 0


def test_it_sees_a_change_to_a_file_that_is_a_parameter(cli, here):
    (here / "flaky.py").write_text(FLAKY)
    line = "sweep hanoi flaky -a mood=notes.txt --budget 50 --out out --plugin flaky.py --json"
    reused = []
    for text in ("a", "a", "b"):
        (here / "notes.txt").write_text(text)
        reused.append(cli(line).json["reused"])
    assert reused == [0, 10, 0]


def test_commas_inside_brackets_belong_to_a_value():
    assert grid(["x=[1,[2,3]], [4]", "y=1, 2"]) == {"x": ["[1,[2,3]]", "[4]"], "y": ["1", "2"]}


def test_one_failing_run_loses_no_other(cli, here):
    (here / "flaky.py").write_text(FLAKY)
    result = cli("sweep hanoi flaky -a mood=cross,calm --runs 1 --out out --plugin flaky.py --json")
    assert result.status == 1 and "mood=cross" in result.json["failures"][0]
    assert [run["mood"] for run in rows(here / "out" / "runs.csv")] == ["calm"]


@posix_only
@pytest.mark.parametrize("signal", [2, 9], ids=["ctrl-c", "kill"])
def test_finished_runs_survive(cli, here, monkeypatch, signal):
    (here / "flaky.py").write_text(FLAKY)
    line = "sweep hanoi flaky --runs 60 --episodes 3 --jobs 1 --plugin flaky.py --json"
    with monkeypatch.context() as patch:
        patch.setenv("PAUSE", "0.1")
        process = subprocess.Popen(
            [*RLKATAS, *line.split(), "--out", "out"], stdout=subprocess.PIPE
        )
    log = here / "out" / "runs.sqlite-wal"
    while process.poll() is None and not (log.exists() and log.stat().st_size > 50_000):
        time.sleep(0.02)
    process.send_signal(signal)
    printed, _ = process.communicate()
    assert signal == 9 or json.loads(printed)["interrupted"]
    resumed = cli(f"{line} --out out").json
    assert 0 < resumed["reused"] < 60 and resumed["results"] == cli(line).json["results"]


def test_a_store_of_format_1_opens_whole(here):
    store = Store(shutil.copy(ROOT / "tests" / "data" / "sweep-format-1.sqlite", here))
    record = store.get("pinned", 7)
    store.close()
    assert record.figures["greedy_return"] == 100 and record.curves.shape == (4, 5)


@pytest.mark.parametrize("n", [2, 3, 10, 31, 2000, 1_000_000])
def test_the_intervals_are_students(n):
    from scipy.special import stdtrit

    assert margin(n) == pytest.approx(stdtrit(n - 1, 0.975) / np.sqrt(n - 1), rel=1e-6)
