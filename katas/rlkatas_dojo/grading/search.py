"""Look for the small edits that make a learner's file pass. This runs in the worker process."""

import ast
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import FrameType
from typing import Any

from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.cases import Checks, from_task
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.edits import Edit, candidates
from rlkatas_dojo.grading.patience import Stalled
from rlkatas_dojo.grading.scratch import Scratch, quietly

SECONDS = 2.0  # on the processor
AFTER_A_FIND = 0.4  # to learn whether an edit to another line would do as well
HASTY, PATIENT = 0.02, 0.5  # seconds for one loop: at first, and when there is time to spare

Check = Callable[[Code], object]


def repairs(checks: Checks, file: Path, task: int | None) -> Iterator[Edit]:
    """Edits after which this task and all before it pass, one for each line."""
    source, home = decode_source(file.read_bytes()), Path.cwd()
    sys.path.append(str(file.parent))
    with Scratch() as scratch, quietly():
        os.chdir(scratch.folder)  # whatever files an edited program writes, they are not here
        try:
            yield from _search(_Trials(scratch, task), checks, source)
        finally:
            os.chdir(home)


@dataclass
class _Trials:
    scratch: Scratch
    task: int | None

    def error(self, check: Check, code: Code) -> BaseException | None:
        try:
            with tasks.up_to(self.task):
                code.load()
                check(code)
        except BaseException as error:
            return error
        return None

    def run(self, check: Check, source: str, patience: float) -> BaseException | None:
        return self.error(check, self.scratch.code(source, patience))


def _search(trials: _Trials, checks: Checks, source: str) -> Iterator[Edit]:
    whole: Check = checks["check"]
    failure = trials.run(whole, source, PATIENT)
    if failure is None or tasks.in_hand() != trials.task:
        return  # it does not fail here as it did in its folder, so a pass would prove nothing
    deadline = time.process_time() + SECONDS
    quick = from_task(checks, trials.task or 0)
    again, reached = _traced(trials, quick, source, isinstance(failure, Stalled))
    if type(again) is not type(failure):
        quick = whole
        again, reached = _traced(trials, quick, source, isinstance(failure, Stalled))
    if again is None:
        return  # it fails by chance
    queue = [(edit, HASTY) for edit in _likeliest_first(source, reached)]
    found: set[int] = set()
    for edit, patience in queue:
        if time.process_time() > deadline:
            return
        if edit.line in found:
            continue
        error = trials.run(quick, edit.source, patience)
        if isinstance(error, Stalled) and patience == HASTY:
            queue.append((edit, PATIENT))
        elif error is None and trials.run(whole, edit.source, PATIENT) is None:
            found.add(edit.line)
            deadline = min(deadline, time.process_time() + AFTER_A_FIND)
            yield edit


def _traced(
    trials: _Trials, check: Check, source: str, loops: bool
) -> tuple[BaseException | None, list[int]]:
    """How the file fails, and the first line of each function that ran, the latest last."""
    code = trials.scratch.code(source, HASTY if loops else 4 * PATIENT)
    file, reached = str(code.path), dict[int, None]()

    def note(frame: FrameType, *_: Any) -> None:
        if frame.f_code.co_filename == file:
            reached.pop(frame.f_code.co_firstlineno, None)
            reached[frame.f_code.co_firstlineno] = None

    before = sys.gettrace()
    sys.settrace(note)
    try:
        return trials.error(check, code), list(reached)
    finally:
        sys.settrace(before)


def _likeliest_first(source: str, reached: list[int]) -> list[Edit]:
    """Leave out the functions that never ran, and put off those that ran long before the end."""
    delay: dict[int, int | None] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            lines = range(first, (node.end_lineno or first) + 1)
            wait = None if first not in reached else 0 if first in reached[-3:] else 1
            delay |= dict.fromkeys(lines, wait)
        elif isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            delay |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1))
    useful = [edit for edit in candidates(source) if delay.get(edit.line, 0) is not None]
    return sorted(useful, key=lambda edit: edit.rank + (delay.get(edit.line) or 0))
