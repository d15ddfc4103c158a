"""Have numba compile a loop together with a plugin's own methods and the helpers they call."""

import re
import warnings
from collections.abc import Callable
from functools import wraps
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import overload_attribute, overload_method

from rlkatas.engines.compiling import library
from rlkatas.engines.compiling.caching import compile_cached, load_quickly
from rlkatas.engines.compiling.instance import Layout, borrow
from rlkatas.engines.compiling.pipeline import Pipeline
from rlkatas.engines.digest import is_library, names_in
from rlkatas.engines.errors import NotCompilableError
from rlkatas.engines.program import Program

OPTIONS = {"forceinline": True, "no_cpython_wrapper": True}
OPTIONS |= {"boundscheck": True, "pipeline_class": Pipeline}  # type: ignore[dict-item]

# Stand-ins: each compiled copy of `_entry` has globals of its own with these filled in.
_loop: Any = None
_enter: Any = None
_leave: Any = None


def _entry(fields: Any, arguments: Any) -> Any:
    plugin = _enter(fields)
    done = _loop(plugin, *borrow(arguments))
    return done, _leave(plugin)


def compile_program(
    program: Program, arguments: tuple[Any, ...], is_scalar: bool
) -> Callable[..., Any]:
    """Machine code for `entry(fields, arguments)`, from the cache if it is there."""
    fractional: set[str] = set()
    while True:
        known = len(fractional)
        try:
            with warnings.catch_warnings(action="ignore"):
                layout, key = (
                    Layout(program, fractional),
                    "_".join([program.key, *sorted(fractional)]),
                )
                signature = layout.record, numba.typeof((0, *arguments))
                found = is_scalar and load_quickly(
                    FunctionType(_entry.__code__, globals()), signature, key
                )
                return found or compile_cached(_entry_for(program, layout), signature, key)
        except Exception as error:  # numba has many ways to refuse
            if len(fractional) == known:  # else the refusal has shown what to hold as a float
                raise NotCompilableError(_reason(program, error)) from error


def _entry_for(program: Program, layout: Layout) -> FunctionType:
    jit = _Jit()
    for part, instance in zip(program.parts, layout.instances, strict=True):
        for name, member in part.methods.items():
            jit.attach(type(instance), name, member)
    scope = {"_loop": jit.function(program.loop), "_enter": layout.enter, "_leave": layout.leave}
    return FunctionType(_entry.__code__, globals() | scope)


class _Jit:
    """Makes compiled copies of functions, in whose globals each helper is a compiled copy too."""

    def __init__(self) -> None:
        self._copies: dict[object, Any] = {}

    def attach(self, kind: type, name: str, member: Any) -> None:
        """Make a method, a property or a static method available on `self`."""
        if isinstance(member, staticmethod):
            static = self.function(member.__func__)
            body: Any = lambda _, *arguments: static(*arguments)  # noqa: E731
        else:
            body = self.function(member.fget if isinstance(member, property) else member).py_func
        overload = overload_attribute if isinstance(member, property) else overload_method
        overload(kind, name, strict=False, jit_options=OPTIONS)(wraps(body)(lambda *_, **__: body))

    def function(self, original: Any) -> Any:
        if original not in self._copies:
            # numba imports a function's module to load it from the cache, and a plugin file's
            # module cannot be imported. This one can.
            code, names = original.__code__, names_in(original.__code__)
            scope = library.BUILTINS | original.__globals__ | {"__name__": __name__}
            cells = tuple(CellType() for _ in code.co_freevars)
            copy = FunctionType(code, scope, None, original.__defaults__, cells)
            self._copies[original] = numba.njit(copy, **OPTIONS)
            for name in scope.keys() & names:
                scope[name] = self._translate(scope[name], names)
            for name, cell, source in zip(
                code.co_freevars, cells, original.__closure__ or (), strict=True
            ):
                value = source.cell_contents
                cell.cell_contents = value if name == "__class__" else self._translate(value, names)
        return self._copies[original]

    def _translate(self, value: Any, names: tuple[str, ...]) -> Any:
        """A module or a class becomes a module of the compiled copies that are asked of it."""
        is_plugin_class = isinstance(value, type) and not issubclass(value, tuple | BaseException)
        if not (is_plugin_class or isinstance(value, FunctionType | ModuleType)) or is_library(
            value
        ):
            return value
        if isinstance(value, FunctionType):
            return value if value in library.BUILTINS.values() else self.function(value)
        module = ModuleType(value.__name__)
        for name in names:
            if hasattr(value, name) and not name.startswith("__"):
                others = tuple(other for other in names if other != name)
                setattr(module, name, self._translate(getattr(value, name), others))
        return module


def _reason(program: Program, error: Exception) -> str:
    """The innermost cause in one line, from numba's many nested pages."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    after_last_stage = re.split(r"Failed in nopython mode pipeline \(.*\)", text)[-1]
    cause = next((line.strip() for line in after_last_stage.splitlines() if line.strip()), "")
    if missing := re.search(
        r"(?:Unknown attribute '|resolve setattr: \(\w*part_\w+\)\.)(\w+)(?:' of type \w*part_| =)",
        text,
    ):
        kinds = [part.unusable[missing[1]] for part in program.parts if missing[1] in part.unusable]
        cause = f"self.{missing[1]} is not set in the constructor"
        if kinds:
            cause = f"self.{missing[1]} is a {kinds[0]}, which compiled code cannot hold"
    elif call := re.search(
        r"No implementation of function Function\(<.*?(\w+)(?: at \w+)?'?>\)", cause
    ):
        cause = f"numba has no {call[1]} for these arguments"
    elif "yield in a closure" in cause:
        cause = "numba has no generator expressions. Put this one in square brackets"
    elif "Resolution failure" in cause:
        cause = "numba cannot make this call with these arguments"
    places = re.findall(r'File "(.*)", line (\d+)', after_last_stage)
    places = [(re.split(r"[/\\]", file)[-1], line) for file, line in places if "numba" not in file]
    where = " ({}, line {})".format(*places[0]) if places else ""
    return f"{cause.rstrip('.:') or type(error).__name__}{where}."
