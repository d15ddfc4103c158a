"""A call to the learner's code, written so that it runs when pasted."""

import inspect
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

MOST_ITEMS = 120  # a larger argument is shown by its name


def as_code(value: Any) -> str:
    """Python that makes this value, given `import numpy as np`. Raise ValueError if none does."""
    import numpy as np  # `--help` and `dojo list` load this module, and do without numpy

    if value is None or type(value) in (bool, int, str, range):
        return repr(value)
    if isinstance(value, np.ndarray):
        if value.size == 0:
            return f"np.zeros({value.shape}, {str(value.dtype)!r})"
        return f"np.array({as_code(value.tolist())})"
    if isinstance(value, np.generic):
        return as_code(value.item())
    if isinstance(value, np.random.Generator):
        seed = getattr(value.bit_generator.seed_seq, "entropy", None)
        return f"np.random.default_rng({seed})"
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else f"float('{value}')"
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(as_code, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(map(as_code, value))}}}" if value else "set()"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_code(k)}: {as_code(v)}' for k, v in value.items())}}}"
    raise ValueError(f"No short piece of code makes this {type(value).__name__}.")


@dataclass
class Call:
    """`arguments` are as they were before the call, which may change them."""

    name: str
    function: Callable[..., Any]
    arguments: list[Any]
    keywords: dict[str, Any]

    @cached_property
    def text(self) -> str:
        parts = [_text(value, "") for value in self.arguments]
        if not all(parts):  # checks ask for every call's text, and looking up names is slow
            parts = [part or name for part, (name, _) in zip(parts, self._named(), strict=True)]
        parts += [f"{name}={_text(value, name)}" for name, value in self.keywords.items()]
        return f"{self.name}({', '.join(parts)})"

    @property
    def is_random(self) -> bool:
        from numpy.random import Generator

        values = [*self.arguments, *self.keywords.values()]
        return any(isinstance(value, Generator) for value in values)

    def in_own_words(self, error: str) -> str:
        """Python's errors name the checks' classes. The learner knows them as parameters."""
        for name, value in self._named():
            if type(value).__module__.startswith(("<run_path>", "rlkatas_dojo")):
                kind = type(value).__name__
                error = re.sub(rf"<[^\n]*?\b{kind} object at 0x\w+>|'{kind}' object", name, error)
                error = re.sub(rf"\b{kind}\b", name, error)
        return re.sub(r"(\w+\.)+<locals>\.", "", error)

    def _named(self) -> list[tuple[str, Any]]:
        try:
            parameters = list(inspect.signature(self.function).parameters.values())
        except (TypeError, ValueError):
            parameters = []
        names = [each.name for each in parameters if each.kind is not each.VAR_POSITIONAL]
        return list(zip(names + ["..."] * len(self.arguments), self.arguments, strict=False))


def snapshot(value: Any) -> Any:
    """A copy of anything that is small enough to be shown."""
    from numpy import ndarray

    can_change = isinstance(value, ndarray) or type(value) in (list, dict)
    return value.copy() if can_change and _size(value) <= MOST_ITEMS else value


def _size(value: Any) -> int:
    from numpy import ndarray

    if isinstance(value, ndarray):
        return value.size
    return len(value) if isinstance(value, list | tuple | dict) else 0


def _text(value: Any, name: str) -> str:
    if _size(value) > MOST_ITEMS:
        return name
    try:
        text = as_code(value)
    except ValueError:
        return name
    return text if len(text) <= 8 * MOST_ITEMS else name
