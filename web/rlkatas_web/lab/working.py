"""Watch one step of an agent, and work out its own lines of code in numbers.

No update rule is written here. What is shown is what ran, whether it is right or wrong.
"""

import ast
import copy
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

from rlkatas import Agent
from rlkatas.runner.loop import run_steps
from rlkatas_web.lab.substitution import (
    Returning,
    Span,
    Substituting,
    UnknownError,
    in_numbers,
    peek,
)

MOST_LINES = 24
LEARNING = ("learn", "end_episode")
EXHIBITS = ("<run_path>", "rlkatas_dojo")  # their agents only pass the step on to the learner

Statement = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return | ast.Expr | ast.If


@dataclass
class Line:
    """A statement as it was written, its right-hand side in numbers, and what came of it."""

    function: str
    code: str
    numbers: str = ""
    result: str = ""


@dataclass
class Working:
    """It follows any function in the learner's `folder`, and the methods by which agents learn."""

    folder: Path
    lines: list[Line] = field(default_factory=list)
    is_cut: bool = False
    transition: tuple[Any, ...] = ()
    """State, action, reward, next state and whether it terminated."""
    _open: dict[FrameType, "_Pending | None"] = field(default_factory=dict)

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
        if caller and caller.f_code is run_steps.__code__ and not self.transition:
            names = ("state", "action", "reward", "next_state", "terminated")
            if code.co_name != "act" and "next_state" in caller.f_locals:
                self.transition = tuple(caller.f_locals[name] for name in names)
        if self._is_shown(frame):
            self._open[frame] = None
        elif caller not in self._open or frame.f_globals.get("__name__", "").startswith("numpy"):
            return None
        frame.f_trace_lines = frame in self._open
        return self._on_event

    def _is_shown(self, frame: FrameType) -> bool:
        code = frame.f_code
        if self.is_cut or code.co_name.startswith("<") or code.co_flags & inspect.CO_GENERATOR:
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
        elif event == "return":
            if pending := self._open.pop(frame, None):
                pending.finish(value)
            if frame.f_back and (waiting := self._open.get(frame.f_back)):
                waiting.note_call(value)
        return self._on_event

    def _on_line(self, frame: FrameType) -> None:
        statement = _statements(frame.f_code.co_filename).get(frame.f_lineno)
        pending = self._open[frame]
        if pending and pending.statement is statement:
            return
        if pending:
            pending.finish()
        self.is_cut |= bool(statement) and len(self.lines) == MOST_LINES
        pending = _Pending(frame, statement) if statement and not self.is_cut else None
        self._open[frame] = pending
        self.lines += [pending.line] if pending else []


class _Pending:
    """A statement that has begun. Its variables are read now, and its result when it ends."""

    def __init__(self, frame: FrameType, statement: Statement) -> None:
        self.statement, self._frame, self._returned = statement, frame, dict[Span, str]()
        is_test = isinstance(statement, ast.If)
        value: Any = statement.test if isinstance(statement, ast.If) else statement.value
        self._value = value
        code = f"if {ast.unparse(self._value)}:" if is_test else ast.unparse(statement)
        self.line = Line(frame.f_code.co_name, code)
        self._target: Any = getattr(statement, "targets", [getattr(statement, "target", None)])[0]
        substituting = Substituting(frame)
        if isinstance(statement, ast.AugAssign):
            value = ast.BinOp(self._target, statement.op, value)
        self._numbers = substituting.visit(copy.deepcopy(value))
        self._name = self._target and substituting.target(self._target)

    def note_call(self, value: Any) -> None:
        if (text := in_numbers(value)) and (at := inspect.getframeinfo(self._frame, 0).positions):
            self._returned[tuple(at)] = text

    def finish(self, returned: Any = None) -> None:
        numbers = ast.unparse(Returning(self._returned).visit(self._numbers))
        outcome = in_numbers(returned) if isinstance(self.statement, ast.Return) else None
        with suppress(UnknownError):
            outcome = in_numbers(peek(self._target, self._frame)) if self._target else outcome
        if numbers not in (ast.unparse(self._value), outcome, f"({outcome})"):
            self.line.numbers = numbers
        if outcome:
            self.line.result = f"{self._name} = {outcome}" if self._target else f"gives {outcome}"


@lru_cache(maxsize=16)
def _statements(file: str) -> dict[int, Statement]:
    """The statement on each line. A line with several, as in `if x: y = 1`, is left out."""
    found: dict[int, list[Statement]] = {}
    for node in ast.walk(ast.parse(Path(file).read_bytes())) if Path(file).is_file() else ():
        if isinstance(node, Statement):
            part = node.test if isinstance(node, ast.If) else node
            if isinstance(node, ast.If) or node.value:
                for line in range(part.lineno, (part.end_lineno or 0) + 1):
                    found.setdefault(line, []).append(node)
    return {line: nodes[0] for line, nodes in found.items() if len(nodes) == 1}
