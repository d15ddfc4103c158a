"""Write a running program's expressions with their values in, without changing the program."""

import ast
import copy
from numbers import Real
from types import FrameType
from typing import Any

import numpy as np

LONGEST_ROW = 8
NUMBERS = (Real, np.bool_)
ROWS = (list, tuple, memoryview, np.ndarray)
ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp)

Span = tuple[int | None, ...]
Returned = dict[tuple[Span, str], str]
"""What came back, by the call's place and the name of the function that returned it."""


class UnknownError(Exception):
    """Only running the program could tell."""


def span_of(node: ast.expr) -> Span:
    """As a code object's `co_positions` gives it."""
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def in_numbers(value: Any) -> str | None:
    """A number or a short row of them, and None for anything else."""
    if isinstance(value, bool | np.bool_ | int | np.integer):
        return str(value)
    if isinstance(value, Real):
        return f"{float(value) + 0.0:.5g}"
    is_row = isinstance(value, ROWS) and getattr(value, "ndim", 1) == 1
    if is_row and len(value) <= LONGEST_ROW and all(isinstance(x, NUMBERS) for x in value):
        return f"[{', '.join(str(in_numbers(item)) for item in value)}]"
    return None


def peek(node: ast.expr, frame: FrameType) -> Any:
    """The value of a variable, an attribute, an item or some arithmetic. It calls nothing."""
    try:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return (frame.f_locals if name in frame.f_locals else frame.f_globals)[name]
            case ast.Attribute(owner, name):
                return vars(peek(owner, frame))[name]
            case ast.Tuple(items):
                return tuple(peek(item, frame) for item in items)
            case ast.Subscript(whole, index) if type(held := peek(whole, frame)) in (*ROWS, dict):
                return held[peek(index, frame)]
            case _ if isinstance(node, ARITHMETIC):
                return _calculated(node, frame)
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise UnknownError from error
    raise UnknownError


def _calculated(node: ast.expr, frame: FrameType) -> Any:
    class Operands(ast.NodeTransformer):
        def visit(self, part: ast.AST) -> Any:
            if not isinstance(part, ast.expr):
                return part
            if not isinstance(value := peek(part, frame), NUMBERS):
                raise UnknownError
            return ast.Constant(np.asarray(value).item())

    constants: Any = Operands().generic_visit(copy.deepcopy(node))
    return eval(compile(ast.fix_missing_locations(ast.Expression(constants)), "<lab>", "eval"))


class Substituting(ast.NodeTransformer):
    """Puts in the values that variables have now."""

    def __init__(self, frame: FrameType) -> None:
        self._frame = frame

    def visit(self, node: ast.AST) -> Any:
        try:
            if isinstance(node, ast.IfExp):
                return self.visit(node.body if peek(node.test, self._frame) else node.orelse)
            if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and (
                text := in_numbers(peek(node, self._frame))
            ):
                return _literal(text)
        except (UnknownError, ValueError):  # an array has no truth value
            pass
        has_own_variables = isinstance(node, ast.Lambda) or hasattr(node, "generators")
        return node if has_own_variables else self.generic_visit(node)

    def target(self, node: ast.expr) -> str:
        """What is assigned to, with only its indexes put in."""
        if isinstance(node, ast.Subscript):
            index = ast.unparse(self.visit(copy.deepcopy(node.slice)))
            index = index[1:-1] if isinstance(node.slice, ast.Tuple) else index
            return f"{self.target(node.value)}[{index}]"
        return ast.unparse(node)


class Returning(ast.NodeTransformer):
    """Puts in what the calls at these places returned."""

    def __init__(self, returned: Returned) -> None:
        self._returned = returned

    def visit_Call(self, node: ast.Call) -> ast.AST:
        # By name, since `max(row, key=f)` does not give what f last returned.
        name = ast.unparse(node.func).rpartition(".")[2]
        text = self._returned.get((span_of(node), name))
        return _literal(text) if text else self.generic_visit(node)


def _literal(text: str) -> ast.expr:
    return ast.Name(f"({text})" if text.startswith("-") else text)
