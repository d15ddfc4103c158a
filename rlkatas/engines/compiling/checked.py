"""Machine code that stops, and names its line, where it would part ways with Python."""

import math
import operator
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils, cpu, lowering
from numba.np import arrayobj

from rlkatas.engines.errors import PythonDiffersError

DOUBLE = ir.DoubleType()
OVERFLOWS = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
TO_WHOLE_NUMBERS = (int, round, math.floor, math.ceil, math.trunc)
TOO_LARGE = "a whole number outgrew its bits"


class _NamesTheLine(callconv.CPUCallConv):
    """Adds the line to every error that a statement can raise, numba's own included."""

    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, *more: Any, **named: Any
    ) -> None:
        lowerer = self.context.lowerer
        if builder is lowerer.builder and exc_args and len(exc_args) == 1:
            exc_args = (
                f"{exc_args[0]} ({Path(lowerer.loc.filename).name}, line {lowerer.loc.line})",
            )
        super().return_user_exc(builder, exc, exc_args, *more, **named)


class _Context(cpu.CPUContext):
    call_conv = property(_NamesTheLine)


class CheckedLowering(lowering.Lower):
    def init(self) -> None:
        super().init()
        self.context: Any = self.context.subtarget()
        self.context.__class__, self.context.lowerer = _Context, self
        self.context.error_model = callconv.create_error_model("python", self.context)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        operation, builder = expr.immutable_fn if expr.op == "inplace_binop" else op, self.builder
        kinds = [types.unliteral(self.typeof(side.name)) for side in (expr.lhs, expr.rhs)]
        if expr.op == "inplace_binop" and all(isinstance(kind, types.Array) for kind in kinds):
            self._require_apart(expr, kinds)
        if not all(isinstance(kind, types.Integer | types.Float | types.Boolean) for kind in kinds):
            return super().lower_binop(resty, expr, op)
        is_whole = not any(isinstance(kind, types.Float) for kind in kinds)
        if operation is operator.pow:
            base, exponent = (self._load(side, types.float64) for side in (expr.lhs, expr.rhs))
            power = self._power(base, exponent)
            if not is_whole:
                self._require_below(power, math.inf, "a power is not a finite number")
                return self.context.cast(builder, power, types.float64, resty)
            self._require(
                builder.fcmp_ordered(">=", exponent, DOUBLE(0)),
                "a whole number has a negative power",
            )
            self._require_below(power, 2.0**63, TOO_LARGE)
        elif is_whole and operation in (operator.lshift, operator.rshift):
            value, places = (self._load(side, types.int64) for side in (expr.lhs, expr.rhs))
            self._require(builder.icmp_unsigned("<", places, places.type(63)), TOO_LARGE)
            if operation is operator.lshift:
                back = builder.ashr(builder.shl(value, places), places)
                self._require(builder.icmp_signed("==", back, value), TOO_LARGE)
        elif is_whole and operation in OVERFLOWS:
            width = types.int32 if types.int32 in kinds else types.int64
            sides = [self._load(side, types.int64) for side in (expr.lhs, expr.rhs)]
            result, overflows = cgutils.unpack_tuple(
                builder, getattr(builder, f"{OVERFLOWS[operation]}_with_overflow")(*sides)
            )
            self._require(builder.not_(overflows), TOO_LARGE)
            self._require_fit(result, width)
            return self.context.cast(builder, result, types.int64, resty)
        return super().lower_binop(resty, expr, op)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        function: Any = getattr(self.typeof(expr.func.name), "typing_key", None)
        if function in (pow, math.pow) and len(expr.args) == 2 and isinstance(resty, types.Integer):
            self._require(cgutils.false_bit, "pow() of whole numbers is not checked. Use **")
        rounds = function in TO_WHOLE_NUMBERS and len(expr.args) == 1
        if rounds and isinstance(self.typeof(expr.args[0].name), types.Float):
            self._require_below(self._load(expr.args[0], types.float64), 2.0**63, TOO_LARGE)
        result = super().lower_call(resty, expr)
        if getattr(function, "__module__", None) == "math" and resty == types.float64:
            self._require_below(result, math.inf, f"math.{function.__name__} has no finite result")
        return result

    def lower_setitem(self, target_var: Any, index_var: Any, value_var: Any, signature: Any) -> Any:
        item, given = getattr(signature.args[0], "dtype", None), self.typeof(value_var.name)
        if isinstance(item, types.Integer) and isinstance(given, types.Float):
            self._require_below(self._load(value_var, types.float64), item.maxval, TOO_LARGE)
        elif isinstance(item, types.Integer) and isinstance(given, types.Integer):
            self._require_fit(self._load(value_var, types.int64), item)
        return super().lower_setitem(target_var, index_var, value_var, signature)

    def _require_apart(self, expr: Any, kinds: list[Any]) -> None:
        """numpy copies an operand that overlaps the array being changed. numba does not."""
        context, builder, extents = self.context, self.builder, []
        for side, kind in zip((expr.lhs, expr.rhs), kinds, strict=True):
            array = context.make_array(kind)(context, builder, self.loadvar(side.name))
            sizes = (cgutils.unpack_tuple(builder, part) for part in (array.shape, array.strides))
            extents += arrayobj.get_array_memory_extents(
                context, builder, kind, array, *sizes, array.data
            )
        is_safe = builder.not_(arrayobj.extents_may_overlap(context, builder, *extents))
        if all(kind.layout == "C" and kind.ndim == kinds[0].ndim for kind in kinds):
            same = (builder.icmp_unsigned("==", extents[i], extents[i + 2]) for i in (0, 1))
            is_safe = builder.or_(is_safe, builder.and_(*same))
        self._require(is_safe, "an array is changed in place by a view of itself")

    def _load(self, variable: Any, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    def _power(self, base: Any, exponent: Any) -> Any:
        """The C library's pow, which Python calls too. LLVM's shortcuts round differently."""
        signature = ir.FunctionType(DOUBLE, [DOUBLE, DOUBLE])
        power = cgutils.get_or_insert_function(self.builder.module, signature, "pow")
        power.attributes.add("nobuiltin")
        return self.builder.call(power, [base, exponent])

    def _require_fit(self, value: Any, kind: Any) -> None:
        if kind != types.int64:
            low, high = value.type(kind.minval), value.type(min(kind.maxval, 2**63 - 1))
            fits = (
                self.builder.icmp_signed(">=", value, low),
                self.builder.icmp_signed("<=", value, high),
            )
            self._require(self.builder.and_(*fits), TOO_LARGE)

    def _require_below(self, value: Any, limit: float, reason: str) -> None:
        size = self.builder.call(
            self.builder.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [value]
        )
        self._require(self.builder.fcmp_ordered("<", size, DOUBLE(float(limit))), reason)

    def _require(self, condition: Any, reason: str) -> None:
        with self.builder.if_then(self.builder.not_(condition), likely=False):
            self.context.call_conv.return_user_exc(self.builder, PythonDiffersError, (reason,))
