"""Every small edit to a Python file, the likeliest slips first."""

import ast
import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field

from rlkatas_dojo.grading import expression_edits, statement_edits
from rlkatas_dojo.grading.expression_edits import USUAL_OPERATORS

OPERATOR = re.compile(rb"[-+*/%^&|]+")


@dataclass(frozen=True)
class Edit:
    """Puts `new` for `original[start:end]`. `expression` is the text that it changes, at `line`."""

    rank: int
    line: int
    expression: str
    new: str
    start: int
    end: int
    original: bytes = field(repr=False)  # in bytes, as the columns of a syntax tree are
    is_token: bool = False  # it changes one operator, number or function, in the likeliest way

    @property
    def source(self) -> str:
        return (
            self.original[: self.start] + self.new.encode() + self.original[self.end :]
        ).decode()


def edits(source: str) -> Iterator[Edit]:
    """Each edit gives a different file, and one that Python can read."""
    seen = {source}
    for edit in candidates(source):
        if (edited := edit.source) not in seen and _compiles(edited):
            seen.add(edited)
            yield edit


def candidates(source: str) -> list[Edit]:
    """The edits before any is compiled, which takes most of the time."""
    text = source.removeprefix("\ufeff").replace("\r\n", "\n").encode()
    starts = [0]
    for row in text.splitlines(keepends=True):
        starts.append(starts[-1] + len(row))

    def span(node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        return starts[node.lineno - 1] + node.col_offset, end

    tree, found = ast.parse(text), []
    for node, parent, names in _walk(tree, _names(tree)):
        if isinstance(node, ast.expr):
            start, end = span(node)
            shown = text[start:end].decode()
            if isinstance(node, ast.Name | ast.Constant):  # alone, it would say too little
                its_line = starts[node.lineno - 1], starts[node.lineno]
                around = span(parent) if isinstance(parent, ast.expr) else its_line
                shown = text[slice(*around)].decode().strip()
            for rank, new in expression_edits.rewrite(node, parent, names):
                is_token = rank == 0 and isinstance(node, ast.Constant | ast.Name | ast.Attribute)
                found.append(Edit(rank, node.lineno, shown, f"({new})", start, end, text, is_token))
        if isinstance(node, ast.BinOp | ast.AugAssign):
            # In the text and not the tree, so that the new operator binds as it would if typed.
            left, right = (
                (node.left, node.right)
                if isinstance(node, ast.BinOp)
                else (node.target, node.value)
            )
            if sign := OPERATOR.search(text, span(left)[1], span(right)[0]):
                shown, line = text[slice(*span(node))].decode(), bisect(starts, sign.start())
                others = (new for new in USUAL_OPERATORS if new != sign[0].decode())
                found += [Edit(0, line, shown, new, *sign.span(), text, True) for new in others]
        for block in _blocks(node):
            for rank, blamed, first, last, body in statement_edits.rewrite(block, names):
                start, end = span(first)[0], span(last)[1]
                new = "\n".join(map(ast.unparse, body)) or "pass"
                new = new.replace("\n", "\n" + _indent(text[starts[first.lineno - 1] : start]))
                if text.startswith(b"elif", start):
                    new = f"el{new}"
                shown = text[slice(*span(blamed))].decode().partition("\n")[0]
                found.append(Edit(rank, blamed.lineno, shown, new, start, end, text))
    return sorted(found, key=lambda edit: edit.rank)


def _indent(before: bytes) -> str:
    return before.decode() if before.isspace() else " " * len(before)


def _walk(node: ast.AST, names: list[str]) -> Iterator[tuple[ast.AST, ast.AST, list[str]]]:
    """Each node that runs, with its parent and the variables in reach."""
    for name, value in ast.iter_fields(node):
        if name in ("annotation", "returns", "decorator_list"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not isinstance(child, ast.Raise | ast.JoinedStr):
                inner = names
                if isinstance(child, ast.FunctionDef | ast.Lambda):
                    inner = list(dict.fromkeys(_names(child) + names))
                elif isinstance(child, ast.ClassDef):
                    inner = names + _attributes(child)
                yield child, node, inner
                yield from _walk(child, inner)


def _names(scope: ast.AST) -> list[str]:
    """The variables that a function sets, or the file sets at its top level."""
    parts = [scope]
    if isinstance(scope, ast.Module):
        parts = [part for part in scope.body if isinstance(part, ast.Assign | ast.AnnAssign)]
    names = [
        node.arg if isinstance(node, ast.arg) else node.id
        for part in parts
        for node in ast.walk(part)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    ]
    return [name for name in dict.fromkeys(names) if name not in ("_", "self")]


def _attributes(scope: ast.ClassDef) -> list[str]:
    stored = (n for n in ast.walk(scope) if isinstance(n, ast.Attribute))
    return sorted({ast.unparse(node) for node in stored if isinstance(node.ctx, ast.Store)})


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    if not isinstance(node, ast.stmt) or isinstance(node, ast.ClassDef):
        return []
    return [block for name in ("body", "orelse") if (block := getattr(node, name, None))]


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "edit", "exec")
    except SyntaxError:
        return False
    return True
