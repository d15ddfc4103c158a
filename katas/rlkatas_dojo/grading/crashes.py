"""Turn whatever stopped a learner's code into a verdict that shows only their own lines."""

import traceback
from dataclasses import replace
from pathlib import Path
from types import FrameType

from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.verdicts import Pitfall, Verdict, Wrong

MOST_FRAMES = 6
MEGABYTES = 2048


def verdict_on(error: BaseException, code: Code) -> Verdict:
    """The verdict on an exception from the checks."""
    pitfall: Pitfall | None = getattr(error, "pitfall", None)
    verdict = replace(_explain(_origin(error, code), code), task=tasks.in_hand())
    if pitfall and verdict.status not in ("not-started", "in-progress"):
        return replace(verdict, diagnosis=pitfall.diagnosis, pitfall=pitfall.name)
    return verdict


def timeout(seconds: float, code: Code | None = None, frame: FrameType | None = None) -> Verdict:
    """The verdict on code that is still running, in `frame`."""
    message = f"Your code was still running after {seconds:g} s. Look for a loop that never ends."
    if code and (lines := _own_lines(traceback.extract_stack(frame), code)):
        message += f"\n{_during(code)}It had reached:\n{lines}"
    return Verdict("timeout", message, task=tasks.in_hand())


def _explain(error: BaseException, code: Code) -> Verdict:
    if isinstance(error, Wrong):
        return Verdict("wrong", str(error))
    frames = traceback.extract_tb(error.__traceback__)
    lines = _own_lines(frames, code)
    if isinstance(error, NotImplementedError) and lines:
        todo = f"Next, write {frames[-1].name}(), at line {frames[-1].lineno} of kata.py."
        if tasks.begun and (code.has_answered or len(tasks.begun) > 1):
            return Verdict("in-progress", f"Right so far. {todo}")
        if code.has_answered:
            return Verdict("wrong", f"Right so far. {todo}")
        return Verdict("not-started", f"Read README.md. {todo}")
    cause = "".join(traceback.format_exception_only(error)).rstrip()[:1500]
    cause = cause.replace(str(code.path), code.path.name)
    if isinstance(error, SyntaxError):
        return Verdict("crashed", f"Python cannot read your file.\n{cause}")
    if isinstance(error, SystemExit):
        cause = "Your code called exit(), which ends the checks too. Return a value instead."
    elif isinstance(error, EOFError):
        cause = "Your code called input(), but nobody can type during a check. Use the arguments."
    elif isinstance(error, MemoryError):
        cause = f"Your code needed over {MEGABYTES:,} MB. Look for something that grows for ever."
    return Verdict(
        "crashed", "\n".join(filter(None, [f"{_during(code)}Your code stopped.", lines, cause]))
    )


def _origin(error: BaseException, code: Code) -> BaseException:
    """The kit wraps what a plugin raises in an error of its own. Look beneath that."""
    while error.__cause__ and not _own_lines(traceback.extract_tb(error.__traceback__), code):
        error = error.__cause__
    return error


def _own_lines(frames: traceback.StackSummary, code: Code) -> str:
    own = [frame for frame in frames if Path(frame.filename).parent == code.path.parent]
    return "\n".join(
        f"  {Path(frame.filename).name}, line {frame.lineno}, in {frame.name}\n    {frame.line}"
        for frame in own[-MOST_FRAMES:]
    )


def _during(code: Code) -> str:
    return f"The check called {code.last_call}.\n" if code.last_call else ""
