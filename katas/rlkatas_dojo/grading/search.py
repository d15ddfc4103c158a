"""Look for the small edits that make a learner's file pass. This runs in a worker."""

import ast
import os
import re
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from rlkatas_dojo.grading import repeats, tasks
from rlkatas_dojo.grading.cases import Checks, from_task
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.edits import Edit, candidates
from rlkatas_dojo.grading.patience import Stalled
from rlkatas_dojo.grading.scratch import Scratch, quietly
from rlkatas_dojo.grading.verdicts import Unwritten

SECONDS, WALL_SECONDS = 2.0, 4.0  # on the processor, and by the clock of a busy machine
AFTER_A_FIND = 0.4  # to learn whether an edit to another line would do as well
HASTY, PATIENT = 0.02, 0.5  # seconds for one loop: at first, and when there is time to spare

Check = Callable[[Code], object]


class Repair(NamedTuple):
    """It `holds` if the later tasks pass too, as far as they are written."""

    edits: list[Edit]
    holds: bool

    def summary(self) -> dict[str, Any]:
        """Where the edits are, but not what they are."""
        places = sorted({edit.line: edit.expression for edit in self.edits}.items())
        return {"places": places, "edits": len(self.edits), "holds": self.holds}


def repairs(checks: Checks, file: Path, task: int | None) -> Iterator[Repair]:
    """Edits after which this task and all before it pass."""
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


def _search(trials: _Trials, checks: Checks, source: str) -> Iterator[Repair]:
    whole: Check = checks["check"]
    deadline, latest = time.process_time() + SECONDS, time.monotonic() + WALL_SECONDS

    def passes(edited: str) -> bool:
        return trials.run(whole, edited, PATIENT) is None

    failure = trials.run(whole, source, PATIENT)
    if failure is None or tasks.in_hand() != trials.task:
        return  # it does not fail here as it did in its folder, so a pass would prove nothing
    quick = from_task(checks, trials.task or 0)
    again, reached = _traced(trials, quick, source, isinstance(failure, Stalled))
    if type(again) is not type(failure):
        quick = whole
        again, reached = _traced(trials, quick, source, isinstance(failure, Stalled))
    if again is None:
        return  # it fails by chance
    singles = _likeliest_first(source, reached, _crash_line(failure, trials.scratch.folder))
    # Repeated slips come after the likeliest single ones.
    place = sum(edit.rank <= 1 for edit in singles)
    alone = [[edit] for edit in singles]
    queue = [(group, HASTY) for group in [*alone[:place], *repeats.groups(singles), *alone[place:]]]
    found: set[int] = set()
    for group, patience in queue:
        if time.process_time() > deadline or time.monotonic() > latest:
            return
        if group[0].line in found or (found and len(group) > 1):
            continue
        error = trials.run(quick, repeats.applied(group), patience)
        if isinstance(error, Stalled) and patience == HASTY:
            queue.append((group, PATIENT))
        elif error is None and passes(repeats.applied(group)):
            needed = repeats.needed(group, passes)
            yield Repair(needed, holds=False)  # at once, as the later tasks may take long
            later = _Trials(trials.scratch, None).run(whole, repeats.applied(needed), PATIENT)
            if not isinstance(later, NotImplementedError | Unwritten | None):
                continue  # it may only hide the mistake from this task
            yield Repair(needed, holds=True)
            if len(group) > 1:
                return
            found.add(group[0].line)
            deadline = min(deadline, time.process_time() + AFTER_A_FIND)


def _crash_line(failure: BaseException, folder: Path) -> int | None:
    frames = traceback.walk_tb(failure.__traceback__)
    lines = [line for frame, line in frames if Path(frame.f_code.co_filename).parent == folder]
    return lines[-1] if lines and isinstance(failure, Exception) else None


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


def _likeliest_first(source: str, reached: list[int], crash: int | None) -> list[Edit]:
    """Leave out the functions that never ran, and put off those that ran long before the end."""
    delay: dict[int, int | None] = {}
    unread: dict[int, set[str]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            lines = range(first, (node.end_lineno or first) + 1)
            wait = None if first not in reached else 0 if first in reached[-3:] else 1
            delay |= dict.fromkeys(lines, wait)
            unread |= dict.fromkeys(lines, _unread(node))
        elif isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            delay |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1))
    useful = [edit for edit in candidates(source) if delay.get(edit.line, 0) is not None]

    def rank(edit: Edit) -> int:
        # A variable that nothing reads was probably meant for somewhere.
        uses_one = not unread.get(edit.line, set()).isdisjoint(re.findall(r"\w+", edit.new))
        clues = 2 * (uses_one and "\n" not in edit.new) + 2 * (edit.line == crash)
        return edit.rank + (delay.get(edit.line) or 0) - clues

    return sorted(useful, key=rank)


def _unread(function: ast.FunctionDef) -> set[str]:
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    known = {node.id for node in names} | {argument.arg for argument in function.args.args}
    return known - {node.id for node in names if isinstance(node.ctx, ast.Load)}
