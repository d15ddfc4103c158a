"""From Python 3.12, `super().name` is one instruction, which numba does not know."""

from typing import Any

from numba.core import byteflow, interpreter, ir

from rlkatas.engines.program import class_of, inherited


def teach_numba() -> None:
    byteflow.TraceRunner.op_LOAD_SUPER_ATTR = _trace
    interpreter.Interpreter.op_LOAD_SUPER_ATTR = _interpret


def _trace(runner: Any, state: Any, instruction: Any) -> None:
    """The stack holds `super`, the class and `self`. With `self` alone, it is a plain attribute."""
    instance, _, _ = state.pop(), state.pop(), state.pop()
    state.push(instance)
    runner.op_LOAD_ATTR(state, instruction)


def _interpret(reader: Any, instruction: Any, item: str, res: str) -> None:
    name = inherited(reader.code_names[instruction.arg >> 2], class_of(reader.func_id.func))
    reader.store(ir.Expr.getattr(reader.get(item), name, loc=reader.loc), res)
