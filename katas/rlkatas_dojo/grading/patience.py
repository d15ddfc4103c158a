"""Give each loop of a file a time limit, so that one process can try many files that may loop."""

import ast
import time
from collections.abc import Callable

CLOCK = "_start_loop_clock"


class Stalled(BaseException):
    """One loop has run for too long."""


def clock_for(seconds: float) -> Callable[[], Callable[[], None]]:
    """What a timed file must find under the name CLOCK."""

    def start() -> Callable[[], None]:
        deadline = time.monotonic() + seconds

        def tick() -> None:
            if time.monotonic() > deadline:
                raise Stalled

        return tick

    return start


def with_timed_loops(tree: ast.Module) -> ast.Module:
    """The tick opens a loop's body, where no `try` inside the loop can swallow what it raises."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        for name in ("body", "orelse", "finalbody", "handlers", "cases"):
            block = getattr(node, name, [])
            pending += block
            if any(isinstance(each, ast.For | ast.While) for each in block):
                setattr(node, name, [part for each in block for part in _timed(each)])
    return tree


def _timed(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, ast.For | ast.While):
        return [statement]
    name = f"_tick_{statement.lineno}"
    added = ast.parse(f"{name} = {CLOCK}()\n{name}()")
    for node in ast.walk(added):
        ast.copy_location(node, statement)
    start, tick = added.body
    statement.body.insert(0, tick)
    return [start, statement]
