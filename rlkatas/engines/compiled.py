"""Have numba compile a loop together with a plugin's own methods and the helpers they call."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba.extending import overload_method

from rlkatas.engines.digest import is_library, names_in
from rlkatas.engines.instance import borrow, enter, instance_type, scalars_of
from rlkatas.engines.program import NotCompilableError, Program

# Stand-ins: each compiled copy of `_entry` has globals of its own with these two filled in.
_loop: Any = None
_enter: Any = None


def _entry(fields: Any, arguments: Any) -> Any:
    plugin = _enter(fields)
    done = _loop(plugin, *borrow(arguments))
    return done, scalars_of(plugin)


def compile_program(program: Program, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """Machine code for `entry(fields, arguments)`, from the cache if it is there."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _compile(program, arguments)
    except Exception as error:  # numba has many ways to refuse
        raise NotCompilableError(_reason(program, error)) from error


def _compile(program: Program, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    kinds = [numba.typeof(value) for value in program.values()]
    instance = instance_type(program.key, dict(zip(program.fields, kinds, strict=True)))
    jit = _Jit(program.check_bounds)
    for name, method in program.methods.items():
        attach = overload_method(type(instance), name, strict=False, jit_options=jit.options)
        attach(_always(jit.function(method).py_func))
    scope = globals() | {"_loop": jit.function(program.loop), "_enter": enter(instance)}
    entry = FunctionType(_entry.__code__, scope)
    entry.__qualname__ = program.key
    dispatcher = numba.njit(entry)
    signature = (instance.record, numba.typeof((0, *arguments)))
    # numba's own cache misses edits to other files. A folder per key makes that harmless.
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(program.folder)
    with suppress(RuntimeError):  # there is nowhere to write
        dispatcher.enable_caching()
    numba.config.CACHE_DIR = usual_folder
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    compiled: Callable[..., Any] = dispatcher.get_overload(signature)
    return compiled


class _Jit:
    """Makes compiled copies of functions, in whose globals each helper is a compiled copy too."""

    def __init__(self, check_bounds: bool) -> None:
        self.options = {
            "forceinline": True,
            "boundscheck": check_bounds,
            "no_cpython_wrapper": True,
        }
        self._copies: dict[object, Any] = {}

    def function(self, original: Any) -> Any:
        if original not in self._copies:
            # numba imports a function's module to load it from the cache, and a plugin file's
            # module cannot be imported. This one can.
            code, scope = original.__code__, original.__globals__ | {"__name__": __name__}
            cells = tuple(CellType() for _ in code.co_freevars)
            copy = FunctionType(code, scope, None, original.__defaults__, cells)
            self._copies[original] = numba.njit(copy, **self.options)
            for name in scope.keys() & names_in(code):
                scope[name] = self._translate(scope[name], names_in(code))
            for cell, source in zip(cells, original.__closure__ or (), strict=True):
                cell.cell_contents = self._translate(source.cell_contents, names_in(code))
        return self._copies[original]

    def _translate(self, value: Any, names: tuple[str, ...]) -> Any:
        if not isinstance(value, FunctionType | ModuleType) or is_library(value):
            return value
        if isinstance(value, FunctionType):
            return self.function(value)
        module = ModuleType(value.__name__)
        for name in names:
            if hasattr(value, name):
                others = tuple(other for other in names if other != name)
                setattr(module, name, self._translate(getattr(value, name), others))
        return module


def _always(method: Any) -> Callable[..., Any]:
    return wraps(method)(lambda *arguments, **keywords: method)


def _reason(program: Program, error: Exception) -> str:
    """The innermost cause in one line, from numba's many nested pages."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    if (missing := re.search(r"Unknown attribute '(\w+)'", text)) and missing[
        1
    ] in program.unusable:
        return (
            f"self.{missing[1]} is a {program.unusable[missing[1]]}. Compiled code can hold "
            "numbers, tuples of numbers, contiguous arrays of bool, integers or float64, and rng."
        )
    after_last_stage = re.split(r"Failed in nopython mode pipeline \(.*\)", text)[-1]
    cause = next((line.strip() for line in after_last_stage.splitlines() if line.strip()), "")
    place = re.search(r'File "(?:.*[/\\])?(.*)", line (\d+)', after_last_stage)
    return f"{cause or type(error).__name__}" + (f" ({place[1]}, line {place[2]})" if place else "")
