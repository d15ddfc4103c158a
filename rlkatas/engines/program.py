"""The code and the data that a loop can reach in a plugin, found without importing numba."""

import copy
import dis
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

import numpy as np

from rlkatas.engines.digest import Digest, is_library, names_in

NUMBERS = (bool, int, float, np.bool_, np.number)
MISSING: Any = object()


@dataclass(eq=False)
class Part:
    """The plugin, or a helper object that it holds, with its attributes sorted by kind."""

    owner: Any
    fields: dict[str, str] = field(default_factory=dict)
    """Numbers, arrays and generators, each with a name for its type."""
    helpers: dict[str, int] = field(default_factory=dict)
    """Other parts, by their number."""
    methods: dict[str, Any] = field(default_factory=dict)
    """Functions, properties and static methods. See `inherited` for those behind super()."""
    unusable: dict[str, str] = field(default_factory=dict)


class Program:
    """It takes every attribute whose name is mentioned in the code that it has reached so far."""

    def __init__(self, loop: Callable[..., int], plugin: object) -> None:
        self.loop, self.parts = loop, [Part(plugin)]
        self.assigned: set[str] = set()
        self.optional: set[str] = set()
        self._functions: set[Any] = set()
        self._names: set[str] = set()
        self._reach(loop)
        looked_at: set[tuple[Part, str]] = set()
        while new := [
            (p, n) for p in self.parts for n in sorted(self._names) if (p, n) not in looked_at
        ]:
            looked_at.update(new)
            for part, name in new:
                self._sort(part, name)

    @cached_property
    def key(self) -> str:
        """Changes with any of the code, and with the type of any of the data."""
        parts = [(part.fields, part.helpers, part.methods) for part in self.parts]
        return f"{type(self.parts[0].owner).__name__}_{Digest(self.loop, parts, has_lines=True)}"

    @cached_property
    def fields(self) -> list[tuple[Any, str]]:
        """Every field of every part, as its owner and its name."""
        return [(part.owner, name) for part in self.parts for name in part.fields]

    def values(self) -> tuple[Any, ...]:
        return tuple(getattr(owner, name) for owner, name in self.fields)

    def moved_to(self, plugin: object) -> Self | None:
        """The same program for another instance, if its attributes have the same types."""
        owners: dict[int, Any] = {0: plugin}
        for number, part in enumerate(self.parts):
            owner = owners[number]
            kinds = {name: _kind(getattr(owner, name, MISSING)) for name in part.fields}
            is_alike = (
                type(owner) is type(part.owner) and vars(owner).keys() <= vars(part.owner).keys()
            )
            if not is_alike or kinds != part.fields or part.unusable:
                return None
            for name, other in part.helpers.items():
                if owners.setdefault(other, getattr(owner, name, None)) is not getattr(
                    owner, name, None
                ):
                    return None
        if len(set(map(id, owners.values()))) < len(owners):
            return None
        moved = copy.copy(self)
        moved.parts = [replace(part, owner=owners[n]) for n, part in enumerate(self.parts)]
        vars(moved).pop("fields", None)
        return moved

    def _sort(self, part: Part, name: str) -> None:
        value = (
            MISSING if name.startswith("__") else inspect.getattr_static(part.owner, name, MISSING)
        )
        if value is MISSING:
            return
        if _function_of(value) and name not in vars(part.owner):
            part.methods[name] = value
            self._reach(_function_of(value), part)
        elif kind := _kind(value):
            part.fields[name] = kind
        elif is_helper(value):
            if not any(other.owner is value for other in self.parts):
                self.parts.append(Part(value))
            part.helpers[name] = [other.owner is value for other in self.parts].index(True)
        else:
            part.unusable[name] = f"{getattr(value, 'dtype', '')} {type(value).__name__}".strip()

    def _reach(self, function: Any, part: Part | None = None) -> None:
        if (function, part) in self._functions:
            return
        self._functions.add((function, part))
        names = names_in(function.__code__)
        self._names.update(names)
        for name, is_none in _assignments(function.__code__):
            self.assigned.add(name)
            self.optional |= {name} if is_none else set()
        if part and "super" in names:
            base = class_of(function)
            for name in names:
                if _function_of(method := _after(base, type(part.owner), name)):
                    part.methods[inherited(name, base)] = method
                    self._reach(_function_of(method), part)
        for helper in _functions_named_by(function):
            self._reach(helper, part)


def class_of(method: Any) -> Any:
    """The class in which a method that calls super() was written."""
    cells = dict(zip(method.__code__.co_freevars, method.__closure__ or (), strict=True))
    return cells["__class__"].cell_contents if "__class__" in cells else None


def inherited(name: str, base: Any) -> str:
    """What `super().name` is called, in a method of `base`."""
    return f"{name} above {base.__name__} {len(base.__mro__)}"


def _after(base: type | None, actual: type, name: str) -> Any:
    if base not in actual.__mro__ or name.startswith("__"):
        return None
    later = actual.__mro__[actual.__mro__.index(base) + 1 :]
    return next((vars(other)[name] for other in later if name in vars(other)), None)


def _function_of(member: Any) -> Any:
    inner = member.fget if isinstance(member, property) else member
    inner = inner.__func__ if isinstance(inner, staticmethod) else inner
    return inner if isinstance(inner, FunctionType) else None


def _functions_named_by(function: Any) -> Iterator[Any]:
    """Plain helpers, and those reached as `module.helper` or `Base.method`."""
    names = names_in(function.__code__)
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    for value in (*map(function.__globals__.get, names), *cells):
        if isinstance(value, FunctionType | ModuleType | type) and not is_library(value):
            inside = (
                [value]
                if isinstance(value, FunctionType)
                else [getattr(value, n, 0) for n in names]
            )
            if value is not class_of(function):
                yield from (f for f in inside if isinstance(f, FunctionType) and not is_library(f))


@lru_cache(maxsize=1024)
def _assignments(code: CodeType) -> list[tuple[str, bool]]:
    """The attributes that the code assigns, and whether it may be assigning None."""
    steps = list(dis.get_instructions(code))
    return [
        (
            step.argval,
            any(s.opname == "LOAD_CONST" and s.argval is None for s in steps[max(0, i - 4) : i]),
        )
        for i, step in enumerate(steps)
        if step.opname == "STORE_ATTR"
    ]


def is_helper(value: object) -> bool:
    """Whether it is a plain object of a class that the plugin's author wrote."""
    return hasattr(value, "__dict__") and not (isinstance(value, type) or is_library(type(value)))


def _kind(value: object) -> str | None:
    """A name for the value's type, or None if compiled code cannot hold it."""
    if type(value) in (float, bool):
        return "<f8" if type(value) is float else "|b1"
    if isinstance(value, np.ndarray):
        # numba and numpy round sums of smaller floats differently.
        is_exact = value.dtype.kind in "biu" or value.dtype == np.float64
        usable = is_exact and value.flags.c_contiguous and type(value) is np.ndarray
        return f"{value.dtype.str} {value.ndim} {value.flags.writeable}" if usable else None
    if isinstance(value, tuple):
        kinds = [_kind(item) for item in value if isinstance(item, (*NUMBERS, tuple))]
        is_plain = len(kinds) == len(value) and all(kinds)
        return f"{kinds} {getattr(value, '_fields', '')}" if is_plain else None
    if isinstance(value, NUMBERS):
        dtype = np.asarray(value).dtype
        return dtype.str if dtype.kind in "bi" or dtype == np.float64 else None
    if isinstance(value, str):
        return "str"
    return "None" if value is None else "rng" if isinstance(value, np.random.Generator) else None
