"""Results survive locked files, signals and failing output, with one message and no traceback."""

import errno
import io
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import rlkatas
from rlkatas.base.interrupts import deferred_interrupt, endings_as_interrupts
from rlkatas.engines import cache
from support import MACHINE, RLKATAS, Listed, posix_only

PLUGIN = """
import os, shutil, signal, time
from pathlib import Path
from rlkatas import hookimpl
from rlkatas_agents.sarsa import Sarsa

class Meddler(Sarsa):
    def start_episode(self, episode):
        if episode == 3:
            {}

@hookimpl
def rlkatas_agents():
    return dict(meddler=Meddler)
"""
MEDDLE = "hanoi meddler --plugin plug.py --episodes 9"


@pytest.fixture
def hangups():
    """Under nohup, SIGHUP is ignored."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@contextmanager
def open_elsewhere(path):
    """Windows refuses to replace an open file. Other systems have to be told to."""

    def replace(source, target, real=Path.replace):
        if Path(target).name == path.name:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(source, target)

    with path.open("rb"), pytest.MonkeyPatch.context() as patch:
        if sys.platform != "win32":
            patch.setattr(Path, "replace", replace)
        yield


@contextmanager
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w", encoding="utf-8") as pipe, redirect_stdout(pipe):  # noqa: PTH123
        yield


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("train hanoi sarsa --episodes 9 --save", "a.npz"),
        ("sweep hanoi sarsa --episodes 9 --runs 2 --out", "a.csv"),
        ("replay hanoi --out", "a.txt"),
    ],
)
def test_a_result_whose_target_is_open_gets_another_name(cli, here, line, name):
    (target := here / name).write_text("earlier")
    with open_elsewhere(target):
        result = cli(line, name)
    kept = target.with_stem("a-1")
    assert result.status == 2 and result.out and f"is kept as {kept.name}" in result.err
    assert target.read_text() == "earlier"
    assert {file for file in here.iterdir() if file.is_file()} == {target, kept}
    assert cli(line, name).status == 0 and target.stat().st_size == kept.stat().st_size


def test_a_result_whose_folder_goes_bad_is_kept_in_the_working_folder(cli, here):
    (here / "plug.py").write_text(PLUGIN.format("Path('gone').touch()"))
    assert "is kept as a-1.npz" in cli(f"train {MEDDLE} --save gone/a.npz").err
    assert cli("evaluate hanoi --load a-1.npz").status == 0


def test_on_a_full_disk_a_result_stays_in_the_temporary_folder(cli, here, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("shutil.copyfile", refuse)
    monkeypatch.setattr(tempfile, "tempdir", str(here))
    message = cli("solve hanoi --save a.npz").err
    [kept] = here.rglob("*.npz")
    assert f"No space left on device. The result is kept as {kept}" in message
    assert cli("evaluate hanoi --load", kept).status == 0


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has drives")
def test_a_missing_drive_is_named(cli):
    drive = next(f"{letter}:" for letter in "QRSTUV" if not Path(f"{letter}:/").exists())
    assert f"there is no drive {drive}" in cli(f"solve hanoi --save {drive}/a.npz").err


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_request_to_end_saves_as_ctrl_c_does(cli, here, hangups, name):
    (here / "plug.py").write_text(PLUGIN.format(f"signal.raise_signal(signal.{name})"))
    result = cli(f"train {MEDDLE} --episodes 1000000 --save a.npz --json")
    assert (result.status, result.json["stopped"]) == (130, "interrupted")
    assert cli("evaluate hanoi --load a.npz").status == 0


def test_a_request_to_end_waits_for_the_update_even_if_it_comes_twice():
    is_whole = False
    with pytest.raises(KeyboardInterrupt), endings_as_interrupts(), deferred_interrupt():
        signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
        is_whole = True
    assert is_whole and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@posix_only
@pytest.mark.parametrize("how", ["kill", "hang up"])
def test_a_sweep_that_is_ended_leaves_no_worker(here, hangups, how):
    (here / "plug.py").write_text(PLUGIN.format("Path('busy').touch(); time.sleep(30)"))
    line = f"sweep {MEDDLE} --episodes 5000000 --jobs 2"
    sweep = psutil.Popen(
        [*RLKATAS, *line.split()], stderr=subprocess.PIPE, text=True, process_group=0
    )
    while sweep.poll() is None and not (here / "busy").exists():
        time.sleep(0.02)
    workers = sweep.children()
    if how == "kill":
        sweep.terminate()
    else:  # as a closing terminal does
        os.killpg(sweep.pid, signal.SIGHUP)
    try:  # the pipe stays open for as long as any worker lives
        assert "Traceback" not in sweep.communicate(timeout=20)[1]
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
    assert len(workers) >= 2 and sweep.returncode == 130


def test_a_sweep_that_fills_the_disk_says_so_and_resumes(cli, monkeypatch):
    def small(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA max_page_count = 5")
        return database

    line = "sweep hanoi sarsa --episodes 9 --runs 30 --jobs 1 --out out --json"
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", small)
        result = cli(line)
    assert result.status == 2 and result.err.count("\n") == 1 and "make room" in result.err
    assert 0 < cli(line).json["reused"] < 30


def test_compiled_code_is_not_cached_on_a_full_disk(here, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(here))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    with cache.folder_for("key") as folder:
        assert folder is None
    assert not any(here.iterdir())


class Full(io.StringIO):
    def write(self, text):
        raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("line", ["solve hanoi", "table hanoi", "--version"])
@pytest.mark.parametrize(
    ("stream", "cause"), [(Full(), "No space left on device"), (None, "it is closed")]
)
def test_output_that_cannot_be_written_gets_one_message(cli, line, stream, cause):
    with redirect_stdout(stream):
        result = cli(line)
    assert result.status == 2
    assert result.err == f"rlkatas: Cannot write to standard output: {cause}.\n"


@pytest.mark.parametrize(
    ("line", "status"), [("table taxi", 0), ("--help", 0), ("check hanoi --fingerprint 00", 1)]
)
def test_a_closed_pipe_is_no_error_and_hides_no_failure(cli, line, status):
    with closed_pipe():
        result = cli(line)
    assert (result.status, result.err) == (status, "")


def test_watching_ends_when_its_pipe_is_closed(cli):
    cli("dojo start .")
    with closed_pipe():
        assert cli("dojo watch").status == 0


def test_a_plugins_own_step_limit_obeys_the_stated_one():
    assert rlkatas.build_table(Listed(MACHINE, 10_000_000)).max_steps == 10_000_000
    with pytest.raises(rlkatas.RlkatasError, match="max_steps to be"):
        rlkatas.build_table(Listed(MACHINE, 10_000_001))


NO_FORMULA = r"$\nothing^$"


class Priced(rlkatas.Environment):
    n_states, actions, max_steps = 2, (NO_FORMULA, "wait"), 3

    def __init__(self, price: str = NO_FORMULA):
        self.price = price

    def starts(self):
        return [(1.0, 0)]

    def outcomes(self, state, action):
        return [rlkatas.Outcome(1.0, 1, 1.0 - action, state == 1)]

    def describe(self, state):
        return self.price

    def render(self, state):
        return self.price


class SelfDrawn(Priced):
    def draw(self, axes, state):
        axes.set(xlabel=self.actions[0], ylabel="$x^2$")

    def draw_values(self, figure, values, policy, path):
        self.draw(figure.subplots(), 0)


def test_dollars_stay_text_in_curves(here):
    env = type(NO_FORMULA, (Priced,), {})
    rlkatas.train(env, "sarsa", episodes=2).plot("train.png")
    sweep = rlkatas.sweep(env, "sarsa", {"price": [NO_FORMULA, "1"]}, runs=2, episodes=2)
    sweep.plot("sweep.png")
    sweep.plot_against("price", "against.png")


@pytest.mark.parametrize("env", [Priced, SelfDrawn])
def test_dollars_stay_text_in_values_and_replays(here, env):
    rlkatas.solve(env).plot("solve.png")
    rlkatas.replay(env).save("replay.gif")


def test_a_plugins_own_formula_stays_one():
    [axes] = rlkatas.plot_values(rlkatas.build_table(SelfDrawn), np.zeros(2, int)).axes
    assert axes.yaxis.label.get_parse_math() and not axes.xaxis.label.get_parse_math()
