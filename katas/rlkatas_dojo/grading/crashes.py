"""Turn whatever stopped a learner's code into a verdict that shows only their own lines."""

import traceback
from dataclasses import replace
from pathlib import Path
from types import FrameType

from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.verdicts import Unwritten, Verdict, Wrong

MOST_FRAMES = 6
MEGABYTES = 2048


def verdict_on(error: BaseException, code: Code) -> Verdict:
    """The verdict on an exception from the checks."""
    return replace(_explain(_origin(error, code), code), task=tasks.in_hand())


def timeout(seconds: float, code: Code | None = None, frame: FrameType | None = None) -> Verdict:
    """The verdict on code that is still running, in `frame`."""
    message = f"Your code was still running after {seconds:g} s. Look for a loop that never ends."
    if code and (lines := _own_lines(traceback.extract_stack(frame), code)):
        message += f"\n{_during(code)}It had reached:\n{lines}"
    return Verdict("timeout", message, task=tasks.in_hand())


def _explain(error: BaseException, code: Code) -> Verdict:
    frames = traceback.extract_tb(error.__traceback__)
    lines = _own_lines(frames, code)
    is_under_way = code.has_answered or len(tasks.begun) > 1
    if isinstance(error, Unwritten) and is_under_way and tasks.begun:
        return Verdict("in-progress", f"Right so far. {error}")
    if isinstance(error, Unwritten) and not is_under_way and not code._is_file:
        return Verdict("not-started", str(error))
    if isinstance(error, Wrong):
        return Verdict("wrong", str(error))
    if isinstance(error, NotImplementedError) and lines:
        where = f", at line {frames[-1].lineno} of kata.py" if code._is_file else ""
        todo = f"Next, write {frames[-1].name}(){where}."
        if is_under_way:
            return Verdict("in-progress" if tasks.begun else "wrong", f"Right so far. {todo}")
        return Verdict("not-started", f"Read README.md. {todo}")
    cause = "".join(traceback.format_exception_only(error)).rstrip()[:1500]
    cause = code._call.in_own_words(cause) if code._call else cause
    line = None
    if code._is_file:
        cause = cause.replace(str(code.path), code.path.name)
        line = next((f.lineno for f in reversed(frames) if f.filename == str(code.path)), None)
        if isinstance(error, SyntaxError):
            line = error.lineno if error.filename == str(code.path) else line
            return Verdict("crashed", f"Python cannot read your file.\n{cause}", line=line)
    if isinstance(error, SystemExit):
        cause = "Your code called exit(), which ends the checks too. Return a value instead."
    elif isinstance(error, EOFError):
        cause = "Your code called input(), but nobody can type during a check. Use the arguments."
    elif isinstance(error, MemoryError):
        cause = f"Your code needed over {MEGABYTES:,} MB. Look for something that grows for ever."
    message = "\n".join(filter(None, [f"{_during(code)}Your code stopped.", lines, cause]))
    return Verdict("crashed", message, line=line)


def _origin(error: BaseException, code: Code) -> BaseException:
    """The kit wraps what a plugin raises in an error of its own. Look beneath that."""
    while error.__cause__ and not _own_lines(traceback.extract_tb(error.__traceback__), code):
        error = error.__cause__
    return error


def _own_lines(frames: traceback.StackSummary, code: Code) -> str:
    own = [frame for frame in frames if code._owns(frame.filename)]
    return "\n".join(
        f"  {Path(frame.filename).name if code._is_file else 'your cell'}, line {frame.lineno}, "
        f"in {frame.name}\n    {frame.line}".rstrip()
        for frame in own[-MOST_FRAMES:]
    )


def _during(code: Code) -> str:
    return f"The check called:\n{code.last_call}\n\n" if code.last_call else ""
