"""Small edits to one expression. Each is a rank (0 is the likeliest slip) and the new text."""

import ast
from collections.abc import Iterator
from copy import copy
from itertools import combinations
from typing import Any

Rewrites = Iterator[tuple[int, str]]

ARITHMETIC: dict[type[ast.operator], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|",
}  # fmt: skip
USUAL_OPERATORS = ("+", "-", "*", "/", "//", "%", "**")
COMPARISONS: tuple[tuple[type[ast.cmpop], ...], ...] = (
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot, ast.Eq, ast.NotEq),
)
CONFUSED = (
    ("max", "min", "sum", "mean", "argmax", "argmin", "median"),
    ("maximum", "minimum"),
    ("any", "all"),
    ("round", "int", "float", "floor", "ceil"),
    ("zeros", "ones", "empty"),
    ("exp", "log", "sqrt"),
    ("append", "extend"),
    ("list", "tuple", "sorted", "set"),
    ("terminated", "truncated"),
)
INFINITY = "float('inf')"


def rewrite(node: ast.expr, parent: ast.AST, names: list[str]) -> Rewrites:
    """`names` are the variables in reach."""
    if isinstance(node, ast.Slice | ast.Starred) or isinstance(parent, ast.Expr):
        if isinstance(node, ast.Call):
            yield from _call(node, names)
        return
    if getattr(parent, "func", None) is node:
        yield from _function(node)
    elif isinstance(getattr(node, "ctx", None), ast.Store):
        yield from _shape(node, names)
        if isinstance(node, ast.Name):
            # Unpacking into another name may set it by luck, so other edits go first.
            rank = 5 if isinstance(parent, ast.Tuple) else 2
            yield from ((rank, name) for name in names if name != node.id)
    else:
        yield from _shape(node, names)
        yield from _operators(node)
        yield from _value(node, parent, names)
        if getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp):
            yield from _condition(node, names)


def _value(node: ast.expr, parent: ast.AST, names: list[str]) -> Rewrites:
    text = _text(node)
    if isinstance(node, ast.Constant):
        yield from _constant(node.value, names)
        return
    if isinstance(parent, ast.Attribute) and text.strip("()") not in names:
        return  # a module, as the np of np.max
    if isinstance(node, ast.Name) or ast.unparse(node) in names:
        yield from ((1, name) for name in names if f"({name})" != text)
    elif isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.BinOp | ast.Compare):
        yield from ((3, name) for name in names)
    if isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.BinOp):
        for form in ("{} + 1", "{} - 1", "-{}", "1 - {}", "abs({})"):
            yield 2, form.format(text)
        for form in ("{}.copy()", "tuple({})", "list({})", "int({})", "max({})", "{}[0]", "0"):
            yield 3, form.format(text)
        yield 3, f"{text}[::-1]"
        yield 3, f"{text}()"
        yield 3, f"{text} % 2"
        for rank, operator in ((4, "*"), (5, "+"), (5, "-"), (5, "/")):  # a forgotten term
            yield from ((rank, f"{text} {operator} {name}") for name in names)
        yield from ((5, f"0 if {name} else {text}") for name in names)


def _constant(value: object, names: list[str]) -> Rewrites:
    if isinstance(value, bool):
        yield 0, str(not value)
    elif isinstance(value, int | float):
        yield from ((0, repr(near)) for near in (value + 1, value - 1))
        others = {0, 1, 2, -value, value * 2, value * 10, value / 10} - {value}
        yield from ((2, repr(other)) for other in sorted(others))
        yield from ((1, infinity) for infinity in (f"-{INFINITY}", INFINITY))
        yield from ((3, other) for other in (repr(float(value)), repr(value * 10**6), "None"))
    elif value is not None:
        return
    yield from ((2, name) for name in names)


def _condition(node: ast.expr, names: list[str]) -> Rewrites:
    text = _text(node)
    yield 0, f"not {text}"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield 1, f"{_text(node.operand)} is None"
    elif not isinstance(node, ast.Compare | ast.BoolOp):
        yield 1, f"{text} is not None"
    yield from ((2, constant) for constant in ("True", "False"))
    for form in ("{} or {}", "{} and {}", "{} and not {}"):
        yield from ((3, form.format(text, name)) for name in names)


def _operators(node: ast.expr) -> Rewrites:
    if isinstance(node, ast.BinOp) and (own := ARITHMETIC.get(type(node.op))):
        left, right = _text(node.left), _text(node.right)
        if isinstance(node.left, ast.BinOp) or isinstance(node.right, ast.BinOp):
            yield from ((1, f"{left} {other} {right}") for other in USUAL_OPERATORS if other != own)
        yield from ((1, side) for side in (left, right))
        if own not in "+*":
            yield 1, f"{right} {own} {left}"
        # Parentheses in the wrong place.
        if isinstance(inner := node.left, ast.BinOp) and (sign := ARITHMETIC.get(type(inner.op))):
            a, b = _text(inner.left), _text(inner.right)
            yield 1, f"{a} {sign} ({b} {own} {right})"
            yield 2, f"({a} {own} {right}) {sign} {b}"
            if isinstance(deep := inner.right, ast.BinOp) and type(deep.op) in ARITHMETIC:
                c, d = _text(deep.left), _text(deep.right)
                yield 2, f"{a} {sign} {c} {ARITHMETIC[type(deep.op)]} ({d} {own} {right})"
        if isinstance(inner := node.right, ast.BinOp) and (sign := ARITHMETIC.get(type(inner.op))):
            a, b = _text(inner.left), _text(inner.right)
            yield 1, f"({left} {own} {a}) {sign} {b}"
            yield 2, f"{a} {sign} ({left} {own} {b})"
        if isinstance(node.left, ast.UnaryOp) and isinstance(node.left.op, ast.USub):
            yield 1, f"-({_text(node.left.operand)} {own} {right})"
    elif isinstance(node, ast.UnaryOp):
        yield 0, _text(node.operand)
    elif isinstance(node, ast.BoolOp):
        yield 0, _with(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
        for part in node.values:
            yield 1, _with(node, values=[other for other in node.values if other is not part])
    elif isinstance(node, ast.Compare):
        for place, op in enumerate(node.ops):
            for kind in next(family for family in COMPARISONS if type(op) in family):
                if not isinstance(op, kind):
                    yield 0, _with(node, ops=[*node.ops[:place], kind(), *node.ops[place + 1 :]])
    elif isinstance(node, ast.IfExp):
        yield from ((1, _text(branch)) for branch in (node.body, node.orelse))


def _shape(node: ast.expr, names: list[str]) -> Rewrites:
    if isinstance(node, ast.Call):
        yield from _call(node, names)
    elif isinstance(node, ast.Tuple | ast.List):
        if len(node.elts) <= 6 and not any(isinstance(part, ast.Slice) for part in node.elts):
            yield from ((1, _with(node, elts=parts)) for parts in _rearranged(node.elts))
            yield 2, _with(node, elts=node.elts[::-1])
    elif isinstance(node, ast.Subscript):
        yield 2, _text(node.value)
    elif isinstance(node, ast.Attribute):
        yield from _function(node)


def _call(node: ast.Call, names: list[str]) -> Rewrites:
    yield from ((1, _text(argument)) for argument in node.args[:2])  # the call dropped
    if isinstance(node.func, ast.Attribute):
        yield 2, _text(node.func.value)
    yield from ((1, _with(node, args=arguments)) for arguments in _rearranged(node.args))
    for keyword in node.keywords:
        yield 1, _with(node, keywords=[other for other in node.keywords if other is not keyword])
    for name in names:
        yield 4, _with(node, args=[*node.args, ast.Name(name)])
        yield 4, _with(node, keywords=[*node.keywords, ast.keyword(name, ast.Name(name))])
    for axis in (0, 1):
        yield 4, _with(node, keywords=[*node.keywords, ast.keyword("axis", ast.Constant(axis))])


def _function(node: ast.expr) -> Rewrites:
    """Another function of the same family, as min for max."""
    part = "attr" if isinstance(node, ast.Attribute) else "id"
    own = getattr(node, part, "")
    for family in CONFUSED:
        if own in family:
            yield from ((0, _with(node, **{part: other})) for other in family if other != own)


def _rearranged(parts: list[ast.expr]) -> Iterator[list[ast.expr]]:
    """With two parts swapped, or with one left out."""
    for one, other in combinations(range(len(parts)), 2):
        swapped = list(parts)
        swapped[one], swapped[other] = parts[other], parts[one]
        yield swapped
    for place in range(len(parts)):
        yield parts[:place] + parts[place + 1 :]


def _with(node: ast.expr, **changes: Any) -> str:
    changed = copy(node)
    vars(changed).update(changes)
    return ast.unparse(changed)


def _text(node: ast.expr) -> str:
    return f"({ast.unparse(node)})"
