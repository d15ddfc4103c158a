"""Watch one step of an agent, and work out its own lines of code in numbers.

No update rule is written here. What is shown is what ran, whether it is right or wrong.
"""

import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from rlkatas import Agent
from rlkatas.base.sampling import gaussian
from rlkatas.runner.loop import run_steps
from rlkatas_web.lab.lines import Line, Pending, statements_of

MOST_LINES = 24
LEARNING = ("learn", "end_episode")
EXHIBITS = ("<run_path>", "rlkatas_dojo")  # their agents only pass the step on to the learner


@dataclass
class Working:
    """It follows any function in the learner's `folder`, and the methods by which agents learn."""

    folder: Path
    lines: list[Line] = field(default_factory=list)
    is_cut: bool = False
    transition: tuple[Any, ...] = ()
    """State, action, reward, next state and whether it terminated."""
    _open: dict[FrameType, Pending | None] = field(default_factory=dict)

    @contextmanager
    def watching(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(before)

    def _on_call(self, frame: FrameType, *_: Any) -> Callable[..., Any] | None:
        caller, code = frame.f_back, frame.f_code
        # The loop's first call after a step has all of it, unless it adds the reward's noise.
        is_from_loop = caller and caller.f_code is run_steps.__code__
        if caller and is_from_loop and code is not gaussian.__code__ and not self.transition:
            self.transition = _transition_in(caller)
        if code.co_flags & inspect.CO_GENERATOR:
            return None
        if self._is_shown(frame):
            self._open[frame] = None
        elif caller not in self._open or frame.f_globals.get("__name__", "").startswith("numpy"):
            return None
        frame.f_trace_lines = frame in self._open  # of the others, only the result is wanted
        return self._on_event

    def _is_shown(self, frame: FrameType) -> bool:
        code = frame.f_code
        if self.is_cut or code.co_name.startswith("<"):
            return False
        if code.co_filename.startswith(str(self.folder)):
            return True
        if frame.f_globals.get("__name__", "").startswith(EXHIBITS):
            return False
        is_learning = code.co_name in LEARNING or frame.f_back in self._open
        return is_learning and isinstance(frame.f_locals.get("self"), Agent)

    def _on_event(self, frame: FrameType, event: str, value: Any) -> Callable[..., Any]:
        if event == "line":
            self._on_line(frame)
        elif event == "exception" and frame in self._open:
            self._open[frame] = None  # the statement did not finish, so it has no result
        elif event == "return":
            if pending := self._open.pop(frame, None):
                pending.finish(value)
            if frame.f_back and (waiting := self._open.get(frame.f_back)):
                waiting.note_call(frame.f_code.co_name, value)
        return self._on_event

    def _on_line(self, frame: FrameType) -> None:
        statements = statements_of(frame.f_code.co_filename).get(frame.f_lineno, [])
        pending = self._open[frame]
        if pending and [pending.statement] == statements:
            return
        if pending:
            pending.finish()
        self._open[frame] = None
        self.is_cut |= bool(statements) and len(self.lines) == MOST_LINES
        if self.is_cut or not statements:
            return
        if len(statements) == 1:
            self._open[frame] = pending = Pending(frame, statements[0])
            self.lines.append(pending.line)
        else:  # as in `if x: y = 1`. A tracer cannot tell which of them run, so it gets no numbers.
            code = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
            self.lines.append(Line(frame.f_code.co_name, code))


def _transition_in(loop: FrameType) -> tuple[Any, ...]:
    names = ("state", "action", "reward", "next_state", "terminated")
    return tuple(loop.f_locals[name] for name in names) if "next_state" in loop.f_locals else ()
