"""Start a fresh process for a learner's file, hold it to its limits, and read its verdict."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.crashes import timeout
from rlkatas_dojo.grading.prints import Prints
from rlkatas_dojo.grading.verdicts import Verdict

START_SECONDS = 60  # on a very busy machine
GRACE_SECONDS = 3  # beyond the limit, for a process that is stuck inside C code
PAY_OFF_SECONDS = 60
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",  # nobody can type here. `debug` in in_process.py does stop.
    "MPLBACKEND": "Agg",  # so that plt.show() waits for no window
    "OPENBLAS_NUM_THREADS": "1",
}

Job = tuple[str, Path]
"""What to do ("check", "locate", "pay-off" or "examples") and the file to do it on."""


def grade(kata: KataFolder, file: Path) -> Verdict:
    """The verdict on one file."""
    return run_jobs(kata, [("check", file)])[0]


def pay_off(kata: KataFolder, file: Path, plot: Path | None = None) -> Verdict:
    """Run a file that has passed through the real runner."""
    return run_jobs(replace(kata, seconds=PAY_OFF_SECONDS), [("pay-off", file)], plot)[0]


def run_jobs(kata: KataFolder, jobs: Sequence[Job], plot: Path | None = None) -> list[Verdict]:
    """A verdict for each job. They share a process, until one of them brings it down."""
    verdicts: list[Verdict] = []
    while len(verdicts) < len(jobs):
        verdicts += _in_one_process(kata, jobs[len(verdicts) :], plot)
    return verdicts


def _in_one_process(kata: KataFolder, jobs: Sequence[Job], plot: Path | None) -> list[Verdict]:
    answers, status, output = run_worker(kata, jobs, plot)
    verdicts = [Verdict(**answer) for answer in answers]
    if not verdicts:
        died = f"Your code ended the whole process (exit status {status}) before the checks did."
        verdicts = [timeout(kata.seconds) if status is None else Verdict("crashed", died)]
    return [replace(v, output=output, tasks=tasks.count(kata)) for v in verdicts[: len(jobs)]]


def run_worker(
    kata: KataFolder,
    jobs: Sequence[Job],
    plot: Path | None = None,
    failing: int | None = None,
    grace: float = GRACE_SECONDS,
) -> tuple[list[dict[str, Any]], int | None, str]:
    """Its answers; its exit status, or None if it got stuck; and the end of what was printed."""
    bytecode = jobs[0][1].with_name("__pycache__")
    was_there = bytecode.exists()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        answers, pulse = Path(scratch, "answers"), Path(scratch, "pulse")
        answers.touch()
        pulse.touch()
        request = {
            "folder": kata.folder.resolve(),
            "seconds": kata.seconds,
            "jobs": [(kind, file.absolute()) for kind, file in jobs],
            "answers": answers,
            "pulse": pulse,
            "plot": plot and plot.absolute(),
            "failing": failing,
        }
        status, output = _run(
            json.dumps(request, default=str), jobs[0][1].parent, pulse, kata.seconds + grace
        )
        lines = answers.read_text("utf-8").splitlines()
    if not was_there:  # left behind, it could hide an edit made within the same second
        shutil.rmtree(bytecode, ignore_errors=True)
    return [json.loads(line) for line in lines], status, output


def _run(request: str, folder: Path, pulse: Path, seconds: float) -> tuple[int | None, str]:
    command = [sys.executable, "-P", "-u", "-m", "rlkatas_dojo.grading.worker", request]
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | SETTINGS, start_new_session=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    printed = Prints()
    reader = threading.Thread(target=_drain, args=(process.stdout, printed), daemon=True)
    reader.start()
    try:
        status = _wait(process, pulse, seconds)
    finally:
        if sys.platform != "win32":  # there, the worker's job object does this
            with suppress(OSError):  # end any processes that it started
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
    reader.join(1)
    return status, str(printed)


def _wait(process: subprocess.Popen[bytes], pulse: Path, seconds: float) -> int | None:
    """The process times itself. Give up on it only when its pulse has stopped for this long."""
    beats, deadline = 0, time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.03)
        if (size := pulse.stat().st_size) > beats:
            beats, deadline = size, time.monotonic() + seconds
    return None


def _drain(pipe: IO[bytes], printed: Prints) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 1 << 16):
            printed.add(chunk)
