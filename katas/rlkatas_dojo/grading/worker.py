"""The process in which a learner's code runs. Verdicts leave by a file, where no print can go."""

import io
import json
import os
import random
import sys
import tempfile
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any, TextIO

import numpy as np

from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.cases import Checks
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.crashes import MEGABYTES, timeout, verdict_on
from rlkatas_dojo.grading.judging import judge
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.grading.watchdog import Watchdog
from rlkatas_dojo.grading.windows import end_children_with_this_process


def main(
    folder: str,
    seconds: float,
    jobs: list[list[str]],
    answers: str,
    pulse: str,
    plot: str | None,
    failing: int | None,
) -> None:
    """Do each job, a kind and a file, and add a line to `answers` for it."""
    end_children_with_this_process()
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20, MEGABYTES << 20))
    tempfile.tempdir = str(Path(answers).parent)  # which is cleared however this process ends
    checks = KataFolder(Path(folder)).checks()
    with Path(answers).open("a", encoding="utf-8", buffering=1) as lines:
        for kind, file in jobs:
            random.seed(0)
            np.random.seed(0)  # noqa: NPY002
            tasks.begun.clear()
            code, so_far = Code(Path(file)), list[Verdict]()
            give_up = partial(_give_up, lines, seconds, code, so_far)
            watchdog = Watchdog(seconds, code.path.parent, Path(pulse), give_up)
            watchdog.start()
            try:
                if kind == "check":
                    verdict = judge(checks, code, so_far.append)
                elif kind == "locate":
                    verdict = _locate(lines, checks, code.path, failing)
                else:
                    verdict = _run(kind, code, checks, Path(folder), plot)
            except BaseException as error:
                verdict = so_far[0] if so_far else verdict_on(error, code)
            watchdog.done.set()
            watchdog.join()
            _answer(lines, asdict(verdict))
    os._exit(0)  # without waiting for any threads that the learner left running


def _locate(lines: TextIO, checks: Checks, file: Path, task: int | None) -> Verdict:
    """Report each find at once, since the next edit may bring this process down."""
    from rlkatas_dojo.grading.search import repairs

    for repair in repairs(checks, file, task):
        _answer(lines, repair.summary())
    return Verdict("wrong")


def _run(kind: str, code: Code, checks: Checks, folder: Path, plot: str | None) -> Verdict:
    code.load()
    if kind == "pay-off":
        from rlkatas_dojo.grading.pay_off import present

        return present(checks["pay_off"](code), plot)
    import doctest

    names = dict(vars(sys.modules[code.path.stem]))
    with redirect_stdout(io.StringIO()) as report:
        results = doctest.testfile(str(folder / "README.md"), False, globs=names, encoding="utf-8")
    return Verdict("wrong" if results.failed else "passed", report.getvalue())


def _give_up(
    lines: TextIO, seconds: float, code: Code, so_far: list[Verdict], frame: FrameType
) -> None:
    _answer(lines, asdict(so_far[0] if so_far else timeout(seconds, code, frame)))
    os._exit(0)


def _answer(lines: TextIO, answer: dict[str, Any]) -> None:
    lines.write(json.dumps(answer) + "\n")


if __name__ == "__main__":
    main(**json.loads(sys.argv.pop()))
