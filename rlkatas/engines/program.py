"""What it takes to compile a loop with a plugin, worked out without importing numba."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from rlkatas.engines.digest import Digest, names_in

SCALARS = (bool, int, float, np.bool_, np.number)

_loaded: dict[str, Callable[..., Any]] = {}


class NotCompilableError(Exception):
    """Says why a plugin can only be interpreted."""


def has_numba() -> bool:
    return find_spec("numba") is not None


def can_compile(plugin: type) -> bool:
    """Whether the class itself opts in, and numba is installed."""
    return bool(vars(plugin).get("compilable")) and has_numba()


class Program:
    """The plugin's methods and attributes that the loop can reach, and a key that names them."""

    def __init__(self, loop: Callable[..., int], plugin: object, check_bounds: bool) -> None:
        self.loop, self.plugin, self.check_bounds = loop, plugin, check_bounds
        self.methods: dict[str, FunctionType] = {}
        self.fields: list[str] = []
        self.unusable: dict[str, str] = {}
        self._reach(loop)
        self.kinds = self._kinds()
        versions = sys.version, sys.prefix, np.__version__, check_bounds
        digest = Digest(loop, self.methods, self.fields, self.kinds, versions)
        self.key = f"{type(plugin).__name__}_{digest}"

    @property
    def folder(self) -> Path:
        """Where the machine code is cached."""
        from platformdirs import user_cache_path

        return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("rlkatas")) / self.key

    @property
    def is_loaded(self) -> bool:
        return self.key in _loaded

    @property
    def is_cached(self) -> bool:
        return any(self.folder.glob("*/*.nbc"))

    def compile(self, arguments: tuple[Any, ...]) -> Callable[..., int]:
        """The loop as machine code, bound to the plugin."""
        if not vars(type(self.plugin)).get("compilable"):
            raise NotCompilableError("its class does not say `compilable = True`.")
        if not self.is_loaded:
            if not has_numba():
                raise NotCompilableError("numba is not installed. Add the `fast` extra of rlkatas.")
            try:
                from rlkatas.engines.compiled import compile_program
            except ImportError as error:
                raise NotCompilableError(f"numba does not import: {error}") from error
            _loaded[self.key] = compile_program(self, arguments)
        return partial(self._run, _loaded[self.key])

    def values(self) -> tuple[Any, ...]:
        """The fields, as the plugin holds them now."""
        return tuple(getattr(self.plugin, name) for name in self.fields)

    def _run(self, entry: Callable[..., Any], *arguments: Any) -> int:
        if self._kinds() != self.kinds:  # plan() has changed the type of an attribute
            return Program(self.loop, self.plugin, self.check_bounds).compile(arguments[1:])(
                *arguments
            )
        before = self.values()
        done, scalars = entry(before, arguments)
        old = [
            pair for pair in zip(self.fields, before, strict=True) if isinstance(pair[1], SCALARS)
        ]
        for (name, was), now in zip(old, scalars, strict=True):
            if now != was:
                setattr(self.plugin, name, type(was)(now))
        return int(done)

    def _kinds(self) -> list[str | None]:
        return [_kind(value) for value in self.values()]

    def _reach(self, function: Any) -> None:
        for name in names_in(function.__code__):
            if name in self.methods or name in self.fields or name.startswith("__"):
                continue
            value = inspect.getattr_static(self.plugin, name, self)
            if isinstance(value, FunctionType) and name not in vars(self.plugin):
                self.methods[name] = value
                self._reach(value)
            elif _kind(value):
                self.fields.append(name)
            elif value is not self:
                self.unusable[name] = (
                    f"{getattr(value, 'dtype', '')} {type(value).__name__}".strip()
                )


def _kind(value: object) -> str | None:
    """The value's type as numba will see it, or None if compiled code cannot hold it."""
    if isinstance(value, np.ndarray):
        # numba and numpy round sums of smaller floats differently.
        is_exact = value.dtype.kind in "biu" or value.dtype == np.float64
        usable = is_exact and value.flags.c_contiguous
        return f"{value.dtype.str}{value.ndim}{value.flags.writeable}" if usable else None
    if isinstance(value, tuple):
        kinds = [_kind(item) for item in value if isinstance(item, (*SCALARS, tuple))]
        return str(kinds) if len(kinds) == len(value) and all(kinds) else None
    if isinstance(value, SCALARS):
        return np.asarray(value).dtype.str
    return "Generator" if isinstance(value, np.random.Generator) else None
