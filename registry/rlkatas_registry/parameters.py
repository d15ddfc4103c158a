"""Read a plugin's parameters from its constructor, and check values against them."""

import ast
import inspect
import json
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from pathlib import Path, PurePath
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from rlkatas_registry.contracts import Agent
from rlkatas_registry.errors import RlkatasError, unknown

REQUIRED: Any = inspect.Parameter.empty
ANY_NAME = "*"  # stands for a constructor's **kwargs
GUESSES = (int, float, bool, NoneType, object, str)  # tried in turn where no type is given
TRUTHS = {"true": True, "yes": True, "on": True, "1": True}
TRUTHS |= {"false": False, "no": False, "off": False, "0": False}
WORDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a finite number",
    str: "text",
    Path: "a path",
    Callable: "a function (from Python)",
}


@dataclass(frozen=True)
class Range:
    """The allowed values of a number, as in `Annotated[float, Range(0, 1), "the discount"]`."""

    low: float = -math.inf
    high: float = math.inf
    exclude_low: bool = False

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high and not (self.exclude_low and value == self.low)

    def __str__(self) -> str:
        low, high = f"{self.low:,}", f"{self.high:,}"
        if self.low == -math.inf:
            return f"at most {high}"
        if self.high == math.inf:
            return f"above {low}" if self.exclude_low else f"of at least {low}"
        return f"above {low} and at most {high}" if self.exclude_low else f"from {low} to {high}"


@dataclass(frozen=True)
class Parameter:
    """One keyword argument: the types that it takes, its default, its range and its meaning."""

    name: str
    kinds: tuple[Any, ...]
    default: Any = REQUIRED
    range: Range | None = None
    help: str = ""

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        if self.kinds == GUESSES:
            return "any value"
        return " or ".join(self._in_words(kind) for kind in self.kinds if kind is not NoneType)

    def check(self, value: Any) -> Any:
        """The value in its proper type. It may come as text, as it does from the command line."""
        if self.kinds == GUESSES and not isinstance(value, str):
            return value
        for kind in self.kinds:
            with suppress(ValueError, TypeError, KeyError, OverflowError):
                converted = _convert(kind, value)
                if kind not in (int, float) or self.range is None or converted in self.range:
                    return converted
        raise RlkatasError(f"{self.name} must be {self.allowed}, not {value!r}.")

    def _in_words(self, kind: Any) -> str:
        if get_origin(kind) is Literal:
            return " or ".join(map(str, get_args(kind)))
        words = WORDS.get(get_origin(kind) or kind, f"a {getattr(kind, '__name__', kind)}")
        if self.range and kind in (int, float):
            return f"{words.replace('finite ', '')} {self.range}"
        return words


@lru_cache(maxsize=256)
def parameters_of(plugin: type) -> dict[str, Parameter]:
    """The constructor's keyword arguments. `**settings` brings in those of the base class."""
    found: dict[str, Parameter] = {}
    given_by_the_kit = 3 if issubclass(plugin, Agent) else 1  # self, task, rng
    constructors = [
        vars(base)["__init__"] for base in plugin.__mro__[:-1] if "__init__" in vars(base)
    ]
    for constructor in constructors:
        arguments = list(inspect.signature(constructor).parameters.values())
        for position, argument in enumerate(arguments):
            is_named = argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL)
            if is_named and (
                position >= given_by_the_kit or argument.kind is argument.KEYWORD_ONLY
            ):
                found.setdefault(argument.name, _read(argument, constructor))
        if arguments[-1].kind is not inspect.Parameter.VAR_KEYWORD:
            return found
    return found | {ANY_NAME: Parameter(ANY_NAME, GUESSES, None)} if constructors else found


def check_parameters(plugin: type, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The given values in their proper types, or an error about the first bad one."""
    known = parameters_of(plugin)
    checked = {}
    for key, value in given.items():
        spelled = key if key in known else spelling(key)
        if spelled in known:
            try:
                checked[spelled] = known[spelled].check(value)
            except RlkatasError as error:
                raise RlkatasError(f"{name}: {error}") from None
        elif ANY_NAME in known:
            checked[key] = known[ANY_NAME].check(value)
        else:
            raise unknown(f"parameter of {name}", key, known)
    for parameter in known.values():
        if parameter.required and parameter.name not in checked:
            raise RlkatasError(f"{name} needs the parameter {parameter.name}: {parameter.allowed}.")
    return checked


def spelling(key: str) -> str:
    """A parameter's name as Python spells it."""
    return key.strip().replace("-", "_").lower()


def plain(value: Any) -> Any:
    """The value as JSON can hold it: lists for arrays, and text for bytes and paths."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value) if isinstance(value, PurePath) else value


def _literal(text: str) -> Any:
    """A list or a dict, typed as in JSON or in Python. No code is run."""
    try:
        with suppress(ValueError):
            return json.loads(text)
        if text.lstrip().startswith(("[", "(", "{")):
            return ast.literal_eval(text.strip())
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(text) from error
    raise ValueError(text)


def _read(argument: inspect.Parameter, constructor: Callable[..., None]) -> Parameter:
    if argument.annotation is REQUIRED:
        by_default = {bool: (bool,), int: (int, float), float: (float,), str: (str,)}
        kinds = by_default.get(type(argument.default), GUESSES)
        return Parameter(argument.name, kinds, argument.default)
    # One at a time, because the annotations of task and rng may exist for type checkers only.
    holder: Any = SimpleNamespace(__annotations__={"hint": argument.annotation})
    scope = inspect.unwrap(constructor).__globals__
    notes: list[Any] = []
    kinds = _flatten(get_type_hints(holder, scope, include_extras=True)["hint"], notes)
    return Parameter(
        argument.name,
        GUESSES if Any in kinds else tuple(sorted(kinds, key=lambda kind: kind in (str, Path))),
        argument.default,
        next((note for note in notes if isinstance(note, Range)), None),
        next((note for note in notes if isinstance(note, str)), ""),
    )


def _flatten(hint: Any, notes: list[Any]) -> tuple[Any, ...]:
    """The members of a union. What `Annotated` says about them goes into `notes`."""
    if get_origin(hint) is Annotated:
        notes.extend(hint.__metadata__)
        return _flatten(hint.__origin__, notes)
    if get_origin(hint) in (Union, UnionType):
        return tuple(kind for member in get_args(hint) for kind in _flatten(member, notes))
    return (hint,)


def _convert(kind: Any, value: Any) -> Any:
    word = str(value).strip().lower()
    origin = get_origin(kind) or kind
    if kind is NoneType:
        return {"none": None}[word]
    if kind is bool:
        return TRUTHS[word.removesuffix(".0")]
    if origin is Literal:
        return {str(choice).lower(): choice for choice in get_args(kind)}[word]
    if kind in (int, float):
        if isinstance(value, bool) or not isinstance(value, str | Real):
            raise TypeError
        number = float(value)
        if not math.isfinite(number) or (kind is int and not number.is_integer()):
            raise ValueError
        return int(word) if kind is int and word.isdigit() else kind(number)
    if kind is Path:
        return Path(value)
    if isinstance(value, str) and kind is not str:
        value = _literal(value)
    if origin in (list, tuple) and hasattr(value, "tolist"):
        value = plain(value)
    if origin in (list, tuple) and isinstance(value, list | tuple):
        return origin(value)
    if not isinstance(value, origin):
        raise TypeError
    return value
