"""Start a fresh process for a learner's file, hold it to its limits, and read its verdict."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.crashes import timeout
from rlkatas_dojo.grading.verdicts import Verdict

MOST_LINES, MOST_BYTES = 8, 2000  # of the learner's prints
GRACE_SECONDS = 3  # to start up. The process times itself, unless it is stuck inside C code.
PAY_OFF_SECONDS = 60
SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

Job = tuple[str, Path]
"""A task ("check", "pay-off" or "examples") and the file to do it on."""


def grade(kata: KataFolder, file: Path) -> Verdict:
    """The verdict on one file."""
    return run_jobs(kata, [("check", file)])[0]


def pay_off(kata: KataFolder, file: Path, plot: Path | None = None) -> Verdict:
    """Run a file that has passed through the real runner."""
    return run_jobs(replace(kata, seconds=PAY_OFF_SECONDS), [("pay-off", file)], plot)[0]


def run_jobs(kata: KataFolder, jobs: Sequence[Job], plot: Path | None = None) -> list[Verdict]:
    """A verdict for each job. They share a process, until one of them brings it down."""
    verdicts: list[Verdict] = []
    bytecode = jobs[0][1].with_name("__pycache__")
    was_there = bytecode.exists()
    while len(verdicts) < len(jobs):
        verdicts += _in_one_process(kata, jobs[len(verdicts) :], plot)
    if not was_there:  # left behind, it could hide an edit made within the same second
        shutil.rmtree(bytecode, ignore_errors=True)
    return verdicts


def _in_one_process(kata: KataFolder, jobs: Sequence[Job], plot: Path | None) -> list[Verdict]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        answers = Path(scratch, "answers")
        answers.touch()
        request = {
            "folder": kata.folder.resolve(),
            "seconds": kata.seconds,
            "jobs": [(task, file.absolute()) for task, file in jobs],
            "answers": answers,
            "plot": plot and plot.absolute(),
        }
        limit = kata.seconds * len(jobs) + GRACE_SECONDS
        status, output = _run(json.dumps(request, default=str), jobs[0][1].parent, limit)
        verdicts = [Verdict(**json.loads(line)) for line in answers.read_text("utf-8").splitlines()]
    if not verdicts:
        died = f"Your code ended the whole process (exit status {status}) before the checks did."
        verdicts = [timeout(kata.seconds) if status is None else Verdict("crashed", died)]
    return [replace(v, output=output, tasks=tasks.count(kata)) for v in verdicts[: len(jobs)]]


def _run(request: str, folder: Path, seconds: float) -> tuple[int | None, str]:
    """The exit status, or None if time ran out; and the end of what was printed."""
    command = [sys.executable, "-P", "-u", "-m", "rlkatas_dojo.grading.worker", request]
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | SETTINGS, start_new_session=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    printed = bytearray()
    reader = threading.Thread(target=_drain, args=(process.stdout, printed), daemon=True)
    reader.start()
    status = None
    try:
        with suppress(subprocess.TimeoutExpired):
            status = process.wait(seconds)
    finally:
        if sys.platform != "win32":  # there, the worker's job object does this
            with suppress(OSError):  # end any processes that it started
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
    reader.join(1)
    return status, _capped(bytes(printed))


def _drain(pipe: IO[bytes], printed: bytearray) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 1 << 16):
            printed[:] = (printed + chunk)[-MOST_BYTES - 1 :]


def _capped(printed: bytes) -> str:
    """The end of it, which is nearest to the failure."""
    text = printed[-MOST_BYTES:].decode(errors="replace")
    lines = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text).splitlines()  # no terminal controls
    is_cut = len(printed) > MOST_BYTES or len(lines) > MOST_LINES
    return "\n".join(["(earlier lines are not shown)"] * is_cut + lines[-MOST_LINES:])
