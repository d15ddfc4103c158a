"""One running statement, worked out in numbers."""

import ast
import copy
import inspect
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

from rlkatas_web.lab.substitution import (
    Returned,
    Returning,
    Substituting,
    UnknownError,
    in_numbers,
    peek,
)

Statement = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return | ast.Expr | ast.If


@dataclass
class Line:
    """A statement as it was written, its right-hand side in numbers, and what came of it."""

    function: str
    code: str
    numbers: str = ""
    result: str = ""


class Pending:
    """A statement that has begun. Its variables are read now, and its result when it ends."""

    def __init__(self, frame: FrameType, statement: Statement) -> None:
        self.statement, self._frame, self._returned = statement, frame, Returned()
        value: Any
        if isinstance(statement, ast.If):
            value, code = statement.test, f"if {ast.unparse(statement.test)}:"
        else:
            value, code = statement.value, ast.unparse(statement)
        self._value = value
        self.line = Line(frame.f_code.co_name, code)
        self._target: Any = getattr(statement, "targets", [getattr(statement, "target", None)])[0]
        substituting = Substituting(frame)
        if isinstance(statement, ast.AugAssign):
            value = ast.BinOp(self._target, statement.op, value)
        has_walrus = any(isinstance(node, ast.NamedExpr) for node in ast.walk(value))
        self._numbers = self._value if has_walrus else substituting.visit(copy.deepcopy(value))
        self._name = self._target and substituting.target(self._target)

    def note_call(self, function: str, value: Any) -> None:
        if (text := in_numbers(value)) and (at := inspect.getframeinfo(self._frame, 0).positions):
            self._returned[tuple(at), function] = text

    def finish(self, returned: Any = None) -> None:
        numbers = ast.unparse(Returning(self._returned).visit(copy.deepcopy(self._numbers)))
        outcome = in_numbers(returned) if isinstance(self.statement, ast.Return) else None
        with suppress(UnknownError):
            outcome = in_numbers(peek(self._target, self._frame)) if self._target else outcome
        if numbers not in (ast.unparse(self._value), outcome, f"({outcome})"):
            self.line.numbers = numbers
        if outcome:
            self.line.result = f"{self._name} = {outcome}" if self._target else f"gives {outcome}"


@lru_cache(maxsize=16)
def statements_of(file: str) -> dict[int, list[Statement]]:
    """The statements on each line."""
    found: dict[int, list[Statement]] = {}
    for node in ast.walk(ast.parse(Path(file).read_bytes())) if Path(file).is_file() else ():
        if isinstance(node, Statement):
            part = node.test if isinstance(node, ast.If) else node
            if isinstance(node, ast.If) or node.value:
                for line in range(part.lineno, (part.end_lineno or 0) + 1):
                    found.setdefault(line, []).append(node)
    return found
