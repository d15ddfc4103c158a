"""A digest of code and of everything that it reaches, which changes whenever behaviour might."""

import hashlib
import sys
from collections.abc import Mapping
from functools import lru_cache
from inspect import getattr_static
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

LIBRARIES = {"numpy", "scipy", "numba", "matplotlib", "gymnasium", *sys.stdlib_module_names}
LIBRARIES -= {"__main__"}


def is_library(thing: Any) -> bool:
    """Whether a function, class or module comes from code that users do not edit."""
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    return str(module).partition(".")[0] in LIBRARIES


@lru_cache(maxsize=1024)
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that the code mentions, nested functions included."""
    nested = (names_in(const) for const in code.co_consts if isinstance(const, CodeType))
    return tuple(sorted(set(code.co_names).union(*nested)))


class Digest:
    """Functions bring in their helpers and constants, and classes their methods."""

    def __init__(self, *things: object, has_lines: bool = False) -> None:
        self._has_lines = has_lines  # machine code names its lines in errors
        self._hash = hashlib.sha256()
        self._seen: dict[object, object] = {}
        self._add(things)

    def __str__(self) -> str:
        return self._hash.hexdigest()[:24]

    def _add(self, thing: Any, names: tuple[str, ...] = ()) -> None:
        if thing is None or isinstance(thing, int | float | str | bytes | PurePath | range):
            self._hash.update(f"{thing!r};".encode())
        elif isinstance(thing, np.ndarray | np.generic):
            self._add((str(thing.dtype), thing.shape, thing.tobytes()))
        elif isinstance(thing, CodeType):
            self._add((thing.co_code, thing.co_names, thing.co_varnames, thing.co_consts))
            self._add(
                (PurePath(thing.co_filename).name, thing.co_firstlineno, thing.co_linetable)
                if self._has_lines
                else ()
            )
        elif isinstance(thing, set | frozenset):
            self._add(sorted(map(repr, thing)))
        elif isinstance(thing, tuple):
            self._hash.update(b"%d(" % len(thing))
            for item in thing:
                self._add(item, names)
        elif (id(thing), names) not in self._seen:
            self._seen[id(thing), names] = thing  # kept alive, so that its id is not reused
            self._add(self._parts(thing, names))
        else:
            self._add(getattr(thing, "__qualname__", "again"))

    def _parts(self, thing: Any, names: tuple[str, ...]) -> tuple[Any, ...]:
        if isinstance(thing, list):
            return tuple(thing)
        if isinstance(thing, Mapping):
            return tuple(thing.items())
        if isinstance(thing, ModuleType | FunctionType | type) and is_library(thing):
            return (thing.__name__,)
        if isinstance(thing, ModuleType):
            self._add(tuple(getattr(thing, name, None) for name in names), names)
            return ()
        if isinstance(thing, FunctionType):
            code = thing.__code__
            for name in names_in(code):
                value = thing.__globals__.get(name)
                self._add(value, names_in(code) if isinstance(value, ModuleType) else ())
            cells = tuple(cell.cell_contents for cell in thing.__closure__ or ())
            return code, thing.__defaults__, thing.__kwdefaults__, cells
        if isinstance(thing, type):
            members = sorted(item for item in vars(thing).items() if _is_behaviour(*item))
            return thing.__name__, thing.__bases__, tuple(members)
        # Wrappers, such as properties, partials and decorated functions, and plain objects.
        inner = ("__wrapped__", "__func__", "fget", "func", "args", "keywords")
        parts = tuple(getattr(thing, name) for name in inner if getattr_static(thing, name, 0))
        own_state = None if is_library(type(thing)) else getattr(thing, "__dict__", None)
        return (
            type(thing),
            getattr_static(thing, "__name__", None) and thing.__name__,
            parts,
            own_state,
        )


def _is_behaviour(name: str, member: object) -> bool:
    """False for the bookkeeping that Python, abc and pickle leave in a class."""
    if name.startswith("__annotat"):
        return False
    return isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
