"""Small edits to a block of statements: one is dropped, moved, indented or assigns differently."""

import ast
from collections.abc import Iterator
from copy import copy
from itertools import product
from typing import NamedTuple

LOOPS = (ast.For, ast.While)


class Rewrite(NamedTuple):
    """`body` replaces the statements from `first` to `last`. `blamed` is the one that changed."""

    rank: int
    blamed: ast.stmt
    first: ast.stmt
    last: ast.stmt
    body: list[ast.stmt]


def rewrite(block: list[ast.stmt], names: list[str]) -> Iterator[Rewrite]:
    """`names` are the variables in reach."""
    for place, statement in enumerate(block):
        if _is_inert(statement):
            continue
        for rank, text in _alone(statement, names):
            yield Rewrite(rank, statement, statement, statement, ast.parse(text).body)
        if isinstance(statement, (ast.If, *LOOPS)):
            yield from _out_of(statement)
        if isinstance(statement, LOOPS):
            yield from _carried(statement, block[:place])
        for there, other in enumerate(block):
            if there == place or _is_inert(other):
                continue
            low, high = sorted((place, there))
            between = [each for each in block[low : high + 1] if each is not statement]
            moved = [statement, *between] if there < place else [*between, statement]
            yield Rewrite(1 if high - low == 1 else 3, statement, block[low], block[high], moved)
            if isinstance(other, (ast.If, *LOOPS)) and not isinstance(statement, LOOPS):
                for inside in ([statement, *other.body], [*other.body, statement]):
                    body = [_holding(other, inside) if s is other else s for s in between]
                    yield Rewrite(2, statement, block[low], block[high], body)


def _alone(statement: ast.stmt, names: list[str]) -> Iterator[tuple[int, str]]:
    yield 1, ""
    if isinstance(statement, ast.Return | ast.Break | ast.Assign | ast.AugAssign):
        for test in ("if", "if not"):
            yield from ((4, f"{test} {name}: {ast.unparse(statement)}") for name in names)
    if isinstance(statement, ast.AugAssign):
        target, value = ast.unparse(statement.target), ast.unparse(statement.value)
        yield 0, f"{target} = {value}"
    elif isinstance(statement, ast.Assign):
        target, value = ast.unparse(statement.targets[0]), ast.unparse(statement.value)
        if not isinstance(statement.targets[0], ast.Tuple | ast.List):
            yield from ((1, f"{target} {sign} {value}") for sign in ("+=", "-=", "*="))
            yield from ((2, f"{target} = {pick}({target}, {value})") for pick in ("max", "min"))
        if isinstance(statement.targets[0], ast.Name):
            yield 2, f"self.{target} = {value}"
            yield 3, f"{target}[:] = {value}"
    elif isinstance(statement, ast.Expr):
        value = ast.unparse(statement.value)
        yield 1, f"return {value}"
        yield from ((3, f"{name} = {value}") for name in names)
    elif isinstance(statement, ast.Break | ast.Continue):
        yield 1, "continue" if isinstance(statement, ast.Break) else "break"
    elif isinstance(statement, ast.If) and not statement.orelse:
        yield 3, "while" + ast.unparse(statement).removeprefix("if")


def _out_of(outer: ast.If | ast.For | ast.While) -> Iterator[Rewrite]:
    """A statement that was indented too far goes before or after the block that holds it."""
    for place, statement in enumerate(outer.body):
        rest = _holding(outer, outer.body[:place] + outer.body[place + 1 :])
        yield Rewrite(1, statement, outer, outer, [rest, statement])
        yield Rewrite(2, statement, outer, outer, [statement, rest])
        if 0 < place < len(outer.body) - 1:
            head = _holding(outer, outer.body[:place])
            yield Rewrite(2, statement, outer, outer, [head, *outer.body[place:]])


def _carried(loop: ast.For | ast.While, before: list[ast.stmt]) -> Iterator[Rewrite]:
    """A loop that ends by handing values on to its next turn may have forgotten one."""
    if isinstance(last := loop.body[-1], ast.Assign):
        inside = _set_by(loop.body)
        for stale, fresh in product(sorted(_set_by(before) - inside), sorted(inside)):
            yield Rewrite(2, last, last, last, [last, *ast.parse(f"{stale} = {fresh}").body])


def _set_by(block: list[ast.stmt]) -> set[str]:
    nodes = (node for statement in block for node in ast.walk(statement))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _holding(outer: ast.If | ast.For | ast.While, body: list[ast.stmt]) -> ast.stmt:
    changed = copy(outer)
    changed.body = body or [ast.Pass()]
    return changed


def _is_inert(statement: ast.stmt) -> bool:
    """A docstring, a definition or the like, which is never the slip."""
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Pass | ast.Raise)
