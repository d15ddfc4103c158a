"""Get a program's machine code, and call it on a plugin. numba is imported only when needed."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from rlkatas.engines import cache
from rlkatas.engines.errors import NotCompilableError
from rlkatas.engines.program import NUMBERS, Program
from rlkatas_registry import says_compilable

# What switching costs, in seconds. Compiling counts for half, since later runs load it for nothing.
IMPORT_NUMBA, LOAD_FROM_CACHE, COMPILE = 0.25, 0.03, 0.9

_loaded: dict[str, Callable[..., Any] | NotCompilableError] = {}


def why_no_numba() -> str | None:
    if os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0"):
        return "NUMBA_DISABLE_JIT is set."
    return (
        None if find_spec("numba") else "numba is not installed. Add the `fast` extra of rlkatas."
    )


def can_compile(plugin: type) -> bool:
    """Whether the class itself opts in, and numba is there."""
    return says_compilable(plugin) and not why_no_numba()


def pays(program: Program, seconds: float) -> bool:
    """Whether getting the machine code is quicker than this much interpreting."""
    if program.key in _loaded:
        return True
    first_use = 0.0 if "numba" in sys.modules else IMPORT_NUMBA
    if seconds < first_use + LOAD_FROM_CACHE:
        return False
    return seconds > first_use + COMPILE or cache.holds(program.key)


def bind(program: Program, arguments: tuple[Any, ...], is_scalar: bool) -> Callable[..., int]:
    """The loop as machine code, working on the program's plugin."""
    if not says_compilable(type(program.parts[0].owner)):
        raise NotCompilableError("its class does not say `compilable = True`.")
    if reason := why_no_numba():
        raise NotCompilableError(reason)
    if program.key not in _loaded:
        try:
            from rlkatas.engines.compiling.compiler import compile_program

            _loaded[program.key] = compile_program(program, arguments, is_scalar)
        except ImportError as error:
            raise NotCompilableError(f"numba does not import: {error}") from error
        except NotCompilableError as refusal:
            _loaded[program.key] = refusal
    if isinstance(entry := _loaded[program.key], NotCompilableError):
        raise entry
    assigned = [(owner, name) for owner, name in program.fields if name in program.assigned]
    return partial(_call, entry, program, assigned)


def _call(
    entry: Callable[..., Any], program: Program, assigned: list[tuple[Any, str]], *arguments: Any
) -> int:
    done, values = entry(program.values(), arguments)
    for (owner, name), now in zip(assigned, values, strict=True):
        was = getattr(owner, name)
        is_number = (
            isinstance(was, NUMBERS)
            and now is not None
            and (now == was or isinstance(was, float) == isinstance(now, float))
        )
        object.__setattr__(owner, name, type(was)(now) if is_number else now)
    return int(done)
