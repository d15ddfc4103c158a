"""numba's stages, with three more that hold compiled code to what Python would compute."""

import operator
import random
from typing import Any

import numpy as np
from numba import types
from numba.core import compiler, errors, ir, ir_utils, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, register_pass

from rlkatas.engines.compiling.checked import CheckedLowering
from rlkatas.engines.compiling.instance import Instance
from rlkatas.engines.compiling.super_opcode import teach_numba
from rlkatas.engines.program import class_of, inherited

FRACTION_IN_INT = types.int64, types.float64

teach_numba()


class _Stage(FunctionPass):
    def __init__(self) -> None:
        FunctionPass.__init__(self)


@register_pass(mutates_CFG=False, analysis_only=False)
class _Translate(_Stage):
    """Before types are known: put what numba lacks into terms that it has."""

    _name = "rlkatas_translate"

    def run_pass(self, state: Any) -> bool:
        code, function = state.func_ir, state.func_id.func
        for block in code.blocks.values():
            for assignment in list(block.find_insts(ir.Assign)):
                if isinstance(assignment.value, ir.Expr):
                    self._translate(code, function, block, assignment)
        everything = [a for block in code.blocks.values() for a in block.find_insts(ir.Assign)]
        for unused in [
            a for a in everything if _is_super(code, a.value) or _is_part_of_super(a.value)
        ]:
            unused.value = ir.Const(None, unused.loc)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True

    def _translate(self, code: Any, function: Any, block: Any, assignment: Any) -> None:
        node = assignment.value
        if node.op == "call" and (reason := _other_result(node, _definition(code, node.func))):
            raise errors.TypingError(reason, node.loc)
        if node.op == "getattr" and _is_super(code, _definition(code, node.value)):
            node.attr = inherited(node.attr, class_of(function))
            node.value = block.scope.get(code.arg_names[0])
        elif node.op == "getattr" and _is_global_generator(code, node):
            raise errors.TypingError("it draws from a global generator, and not from rng", node.loc)
        elif node.op == "call" and len(node.args) == 1 and not node.kws:
            method = _definition(code, node.func)
            if isinstance(method, ir.Expr) and method.op == "getattr" and method.attr == "integers":
                method.attr = "integers_from_0"
        elif node.op in ("binop", "inplace_binop") and node.fn in (operator.pow, operator.ipow):
            power = _definition(code, node.rhs)
            if isinstance(power, ir.Const) and type(power.value) is int and power.value < 0:
                power.value = float(power.value)  # in Python the result is a float


def _other_result(call: Any, function: Any) -> str | None:
    name = function.name if isinstance(function, ir.Global) else None
    name = function.attr if isinstance(function, ir.Expr) and function.op == "getattr" else name
    if name == "round" and isinstance(function, ir.Global) and len(call.args) + len(call.kws) > 1:
        return "Python and numba round to decimals differently. Use np.round"
    if name == "argpartition" or (name == "argsort" and not call.kws):
        return 'numpy and numba sort ties differently. Use argsort(kind="mergesort")'
    return None


def _definition(code: Any, variable: Any) -> Any:
    return ir_utils.guard(ir_utils.get_definition, code, variable)


def _is_super(code: Any, node: Any) -> bool:
    is_call = isinstance(node, ir.Expr) and node.op == "call"
    return is_call and _is_part_of_super(_definition(code, node.func))


def _is_part_of_super(node: Any) -> bool:
    return isinstance(node, ir.Global | ir.FreeVar) and node.name in ("super", "__class__")


def _is_global_generator(code: Any, node: Any) -> bool:
    owner = _definition(code, node.value)
    module = owner.value if isinstance(owner, ir.Global | ir.FreeVar) else None
    return module is random or module is np.random or (module is np and node.attr == "random")


@register_pass(mutates_CFG=False, analysis_only=True)
class _Refuse(_Stage):
    """Once types are known: refuse what would differ from Python whenever it ran."""

    _name = "rlkatas_refuse"

    def run_pass(self, state: Any) -> bool:
        def type_of(variable: Any) -> Any:
            return types.unliteral(state.typemap[variable.name])

        for block in state.func_ir.blocks.values():
            for node in [*block.find_insts(ir.SetAttr), *block.find_exprs()]:
                reason = None
                if isinstance(node, ir.SetAttr) and isinstance(type_of(node.target), Instance):
                    held = type_of(node.target).type_of(node.attr)
                    reason = _lossy_assignment(node.attr, held, type_of(node.value))
                elif isinstance(node, ir.Expr) and node.op in ("unary", "binop", "inplace_binop"):
                    operation = node.immutable_fn if node.op == "inplace_binop" else node.fn
                    reason = _other_arithmetic(operation, [type_of(v) for v in node.list_vars()])
                if (
                    reason
                    and isinstance(node, ir.SetAttr)
                    and (held, type_of(node.value)) == FRACTION_IN_INT
                ):
                    type_of(node.target).layout.fractional.add(node.attr)
                if reason:
                    raise errors.TypingError(reason, node.loc)
        return False


def _lossy_assignment(name: str, held: Any, given: Any) -> str | None:
    """numba would round `self.total += 0.5` if total began as 0. Python would not."""
    if isinstance(held, types.Optional):
        held, given = held.type, held.type if given == types.none else getattr(given, "type", given)
    given = given.type if isinstance(given, types.Optional) else given
    is_whole = isinstance(given, types.Integer | types.Boolean)
    if isinstance(held, Instance):
        return f"self.{name} is a helper object, and is replaced"
    if given == held or (is_whole and held in (types.int64, types.float64)):
        return None
    return f"self.{name} begins as {held} and is later given {given}"


def _other_arithmetic(operation: Any, operands: list[Any]) -> str | None:
    flags = [isinstance(kind, types.Boolean) for kind in operands]
    if all(flags) and operation in (operator.invert, operator.neg, operator.add, operator.sub):
        return "Python and numpy disagree on ~, + and - of bools. Use `not`, `or` or int()"
    items = [getattr(kind, "dtype", kind) for kind in operands]
    is_whole = all(isinstance(kind, types.Integer | types.Boolean) for kind in items)
    if operation is operator.pow and is_whole and items != operands:
        return "it raises an array of whole numbers to a power"
    is_narrow = any(k not in (types.int32, types.int64, types.boolean) for k in items)
    if is_whole and is_narrow and operation not in _COMPARISONS:
        return "numpy's small and unsigned integers wrap round. Use int64"
    return None


_COMPARISONS = (
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
    operator.not_,
)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(typed_passes.BaseNativeLowering):
    _name = "rlkatas_lower"
    lowering_class = CheckedLowering


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        stages = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        stages.add_pass_after(_Translate, untyped_passes.IRProcessing)
        stages.add_pass_after(_Refuse, typed_passes.NopythonTypeInference)
        stages.passes = [
            (_Lower if stage is typed_passes.NativeLowering else stage, about)
            for stage, about in stages.passes
        ]
        stages.finalize()
        return [stages]
