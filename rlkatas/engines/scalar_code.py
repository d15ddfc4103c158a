"""Prove that a program only does arithmetic on single numbers, one operation at a time.

Such code gives the same bits on nested lists as on arrays, and the same bits compiled. So it may
run on Python's faster containers, and may change engine in mid-run. The proof is a small type
checker, which gives up at anything that it does not know.
"""

import ast
import builtins
import linecache
import math
from collections import ChainMap
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from rlkatas.engines.digest import is_library
from rlkatas.engines.program import NUMBERS, Part, Program, class_of, inherited

# An expression's type is one of these, a tuple of types, a Part, an Array, or something to call.
NUMBER, FLAG, NOTHING, RNG = "number", "flag", "nothing", "rng"
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
ON_NUMBERS = (int, float, abs, min, max, math.exp, math.log, math.sqrt)


class Array(NamedTuple):
    dimensions: int
    item: str


class Method(NamedTuple):
    function: Any
    part: Part


class _UnprovenError(Exception):
    pass


def is_scalar_code(program: Program, calls: dict[str, tuple[str, ...]]) -> bool:
    """`calls` gives the types of the arguments of each method that the loop calls."""
    plugin = program.parts[0]
    try:
        for name, arguments in calls.items():
            _call(program, Method(plugin.methods[name], plugin), list(arguments))
    except (_UnprovenError, KeyError, RecursionError):
        return False
    return True


def _require(condition: object) -> None:
    if not condition:
        raise _UnprovenError


def _call(program: Program, target: Any, arguments: list[Any]) -> Any:
    if isinstance(target, Method):
        target, arguments = target.function, [target.part, *arguments]
    if isinstance(target, FunctionType) and not is_library(target):
        return _Function(program, target, arguments).result
    match arguments:
        case [Array()] if target is len:
            return NUMBER
        case [Array(1, item)] if target in (min, max):
            return item
    _require(all(argument in (NUMBER, FLAG) for argument in arguments))
    if target == "rng.random" and not arguments:
        return NUMBER
    if target in (range, divmod):
        return Array(1, NUMBER) if target is range else (NUMBER, NUMBER)
    if target is bool:
        return FLAG
    _require(target in ON_NUMBERS)
    return FLAG if FLAG in arguments and target not in (int, float) else NUMBER


class _Function:
    """Checks one function's body, for one list of argument types."""

    def __init__(self, program: Program, function: Any, arguments: list[Any]) -> None:
        self.program, self.function, self.arguments = program, function, arguments
        code, self.result = function.__code__, NOTHING
        _require(len(arguments) == code.co_argcount)
        self.locals = dict(zip(code.co_varnames, arguments, strict=False))
        self.block(_definition(code).body)

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self.assign(target, self.type_of(value))
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.type_of(value))
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.type_of(ast.BinOp(target, operator, value)))
            case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                self.scalar(test)
                self.block(body + otherwise)
            case ast.For(target, items, body, otherwise):
                self.assign(target, self.type_of(ast.Subscript(items, ast.Constant(0))))
                self.block(body + otherwise)
            case ast.Return(ast.expr() as value):
                found = self.type_of(value)
                _require(self.result in (NOTHING, found))
                self.result = found
            case (
                ast.Expr(ast.Constant()) | ast.Return() | ast.Pass() | ast.Break() | ast.Continue()
            ):
                pass
            case _:
                _require(isinstance(node, ast.Expr) and self.type_of(node.value))

    def assign(self, target: ast.expr, kind: Any) -> None:
        if isinstance(target, ast.Name):
            _require(self.locals.setdefault(target.id, kind) == kind)
        elif isinstance(target, ast.Tuple):
            _require(type(kind) is tuple and len(kind) == len(target.elts))
            for inner, item in zip(target.elts, kind, strict=True):
                self.assign(inner, item)
        else:
            _require(self.scalar(target) == kind)

    def scalar(self, node: ast.expr) -> Any:
        _require((kind := self.type_of(node)) in (NUMBER, FLAG))
        return kind

    def type_of(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return _type_of_value(value)
            case ast.Name(name) if name in self.locals:
                return self.locals[name]
            case ast.Name(name) if name not in self.function.__code__.co_freevars:
                value = ChainMap(self.function.__globals__, vars(builtins))[name]
                return _type_of_value(value) if isinstance(value, NUMBERS) else _callable(value)
            case ast.Attribute(ast.Call(ast.Name("super"), []), name):
                return self.attribute(self.arguments[0], inherited(name, class_of(self.function)))
            case ast.Attribute(owner, name):
                return self.attribute(self.type_of(owner), name)
            case ast.Subscript(array, index) if self.scalar(index) == NUMBER:
                _require(isinstance(kind := self.type_of(array), Array))
                return kind.item if kind.dimensions == 1 else Array(kind.dimensions - 1, kind.item)
            case ast.BinOp(left, operator, right) if isinstance(operator, ARITHMETIC):
                _require(
                    NUMBER in [self.scalar(left), self.scalar(right)]
                )  # numpy's True + True is True
                return NUMBER
            case ast.UnaryOp(ast.USub(), operand) if self.scalar(operand) == NUMBER:
                return NUMBER
            case ast.UnaryOp(ast.Not(), operand) if self.scalar(operand):
                return FLAG
            case ast.Compare(left, operators, others) if all(map(self.scalar, [left, *others])):
                _require(not any(isinstance(o, ast.Is | ast.IsNot) for o in operators))
                return FLAG
            case ast.BoolOp(_, values):
                return FLAG if FLAG in list(map(self.scalar, values)) else NUMBER
            case ast.IfExp(test, one, other) if self.scalar(test):
                return FLAG if FLAG in [self.scalar(one), self.scalar(other)] else NUMBER
            case ast.Tuple(items):
                return tuple(map(self.type_of, items))
            case ast.Call(function, arguments, []):
                return _call(
                    self.program, self.type_of(function), list(map(self.type_of, arguments))
                )
        raise _UnprovenError

    def attribute(self, owner: Any, name: str) -> Any:
        if owner is math:
            value = getattr(math, name)
            return NUMBER if isinstance(value, float) else value
        if not isinstance(owner, Part):
            _require(owner == RNG and name == "random")
            return "rng.random"
        if name in owner.helpers:
            return self.program.parts[owner.helpers[name]]
        if name in owner.fields:
            return _type_of_value(getattr(owner.owner, name))
        if isinstance(member := owner.methods[name], property):
            return _call(self.program, Method(member.fget, owner), [])
        return Method(member, owner)


def _callable(value: Any) -> Any:
    _require(callable(value) or value is math)
    return value


def _type_of_value(value: object) -> Any:
    if isinstance(value, np.random.Generator):
        return RNG
    if isinstance(value, np.ndarray) and value.ndim and value.dtype in ("f8", "i8", "i4", "?"):
        return Array(value.ndim, FLAG if value.dtype == bool else NUMBER)
    _require(isinstance(value, bool | np.bool_ | int | float | np.int64))
    return FLAG if isinstance(value, bool | np.bool_) else NUMBER


@lru_cache(maxsize=1024)
def _definition(code: CodeType) -> ast.FunctionDef:
    """The function's syntax tree, provided that its file still says what is running."""
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    return _definitions(source)[code]


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[CodeType, ast.FunctionDef]:
    try:
        tree = ast.parse(source)
        codes = [compile(tree, "", "exec", dont_inherit=True)]
    except SyntaxError:
        return {}
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    nodes = {
        (node.name, min([node.lineno, *(d.lineno for d in node.decorator_list)])): node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    places = {code: (code.co_name, code.co_firstlineno) for code in codes}
    return {code: nodes[place] for code, place in places.items() if place in nodes}
