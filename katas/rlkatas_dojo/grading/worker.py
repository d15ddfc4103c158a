"""The process in which a learner's code runs. Verdicts leave by a file, where no print can go."""

import io
import json
import os
import random
import runpy
import sys
import threading
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.crashes import MEGABYTES, timeout, verdict_on
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.grading.windows import end_children_with_this_process


def main(
    folder: str, seconds: float, jobs: list[list[str]], answers: str, plot: str | None
) -> None:
    """Do each job, a task and a file, and add a line to `answers` for it."""
    import numpy as np

    end_children_with_this_process()
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20, MEGABYTES << 20))
    checks = runpy.run_path(str(Path(folder, "checks.py")))
    with Path(answers).open("a", encoding="utf-8", buffering=1) as lines:
        for task, file in jobs:
            tasks.begun.clear()
            random.seed(0)
            np.random.seed(0)  # noqa: NPY002
            code = Code(Path(file))
            watchdog = threading.Timer(seconds, _give_up, [lines, seconds, code])
            watchdog.start()
            try:
                code.load()
                verdict = _do(task, code, checks, Path(folder), plot)
            except BaseException as error:
                verdict = verdict_on(error, code)
            watchdog.cancel()
            _answer(lines, verdict)
    os._exit(0)  # without waiting for any threads that the learner left running


def _do(task: str, code: Code, checks: dict[str, Any], folder: Path, plot: str | None) -> Verdict:
    if task == "check":
        return Verdict("passed", checks["check"](code) or "")
    if task == "pay-off":
        from rlkatas_dojo.grading.pay_off import present

        return present(checks["pay_off"](code), plot)
    import doctest

    names = dict(vars(sys.modules[code.path.stem]))
    with redirect_stdout(io.StringIO()) as report:
        results = doctest.testfile(str(folder / "README.md"), False, globs=names, encoding="utf-8")
    return Verdict("wrong" if results.failed else "passed", report.getvalue())


def _give_up(lines: TextIO, seconds: float, code: Code) -> None:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    _answer(lines, timeout(seconds, code, frame))
    os._exit(0)


def _answer(lines: TextIO, verdict: Verdict) -> None:
    lines.write(json.dumps(asdict(verdict)) + "\n")


if __name__ == "__main__":
    main(**json.loads(sys.argv.pop()))
