"""Other ways to run a kata's `check`, which is written to stop at the first failure."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import Any

from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.calls import Call
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.patience import Stalled
from rlkatas_dojo.grading.verdicts import Wrong

SURVEY_SECONDS = 2

Checks = dict[str, Any]
"""The names in a kata's checks.py."""
Place = tuple[tuple[int, int], ...]
"""A case: the line of each block of checks.py around it, and which turn of that block it is."""


@dataclass(frozen=True)
class Failure:
    error: BaseException
    call: Call | None
    task: int | None


class TooSlow(BaseException):
    """A survey ran out of time."""


def survey(checks: Checks, code: Code, task: int | None) -> dict[Place, Failure]:
    """Every case that fails, up to the end of a task.

    Each turn of a loop, `with` block and call statement in checks.py is a case. When it fails,
    that is noted and the checks go on.
    """
    failures: dict[Place, Failure] = {}
    turns: Counter[tuple[Place, int]] = Counter()
    around: list[Place] = [()]
    deadline = process_time() + SURVEY_SECONDS

    @contextmanager
    def case(line: int) -> Iterator[None]:
        if code._is_running:  # it has called back, and a failure must still stop it
            yield
            return
        turns[around[-1], line] += 1
        around.append((*around[-1], (line, turns[around[-1], line])))
        try:
            yield
        except (Wrong, Stalled, Exception, SystemExit) as error:
            failures[around[-1]] = Failure(error, code._call, tasks.in_hand())
            if process_time() > deadline:
                raise TooSlow from None
        finally:
            around.pop()

    check = _rewritten(checks | {"_case": case}, _MarkCases())
    with tasks.up_to(task), case(0):
        code.load()
        check(code)
    return failures


def from_task(checks: Checks, task: int) -> Callable[[Code], object]:
    """`check` without the tasks before this one. It may break for lack of what they found."""
    return _rewritten(dict(checks), _SkipTasks(task))


def _rewritten(names: Checks, rewriter: ast.NodeTransformer) -> Callable[[Code], object]:
    """Define the functions of checks.py again. Its classes and constants stay as they are."""
    tree = ast.parse(Path(names["__file__"]).read_bytes())
    tree.body = [
        ast.fix_missing_locations(rewriter.visit(node))
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and not node.decorator_list
        and not any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node))
    ]
    exec(compile(tree, names["__file__"], "exec"), names)
    check: Callable[[Code], object] = names["check"]
    return check


class _MarkCases(ast.NodeTransformer):
    def visit_For(self, node: ast.For | ast.With) -> ast.stmt:
        self.generic_visit(node)
        node.body = [_as_case(node.body, node.lineno)]
        return node

    def visit_With(self, node: ast.With) -> ast.stmt:
        return self.visit_For(node)

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return _as_case([node], node.lineno) if isinstance(node.value, ast.Call) else node

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        return node  # the checks expect a failure here


def _as_case(body: list[ast.stmt], line: int) -> ast.stmt:
    call = ast.Call(ast.Name("_case", ast.Load()), [ast.Constant(line)], [])
    return ast.With([ast.withitem(call)], body)


@dataclass
class _SkipTasks(ast.NodeTransformer):
    before: int

    def visit_With(self, node: ast.With) -> ast.stmt | list[ast.stmt]:
        if ast.unparse(node.items[0]) not in [f"task({number})" for number in range(self.before)]:
            return node
        setting_up: list[ast.stmt] = [
            statement
            for statement in node.body
            if isinstance(statement, ast.Assign)
            and not re.search(r"\bcode\b", ast.unparse(statement))
        ]
        return setting_up or ast.Pass()
