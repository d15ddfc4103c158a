"""The learner's file as checks see it, and readers for what it returns."""

import difflib
import sys
from collections.abc import Callable
from numbers import Integral, Real
from pathlib import Path
from types import ModuleType
from typing import Any

from rlkatas_dojo.grading.verdicts import Wrong, show


class Code:
    """`code.update(...)` calls the learner's `update`, and remembers the call for messages."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.has_answered = False
        self._module = ModuleType(path.stem)
        self._call: tuple[str, tuple[Any, ...]] | None = None

    def load(self) -> None:
        """Run the file. It can import its neighbours, and worker processes can import it."""
        self._module.__file__ = str(self.path)
        sys.modules[self.path.stem] = self._module
        sys.path.append(str(self.path.parent))
        exec(compile(self.path.read_bytes(), self.path, "exec"), vars(self._module))

    @property
    def last_call(self) -> str:
        """As in "encode(1, 2, 3, 0)"."""
        return f"{self._call[0]}({', '.join(map(show, self._call[1]))})" if self._call else ""

    def defines(self, name: str) -> bool:
        return callable(getattr(self._module, name, None))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        if not self.defines(name):
            others = [other for other in vars(self._module) if self.defines(other)]
            near = difflib.get_close_matches(name, others, 1, cutoff=0.75)
            advice = f"Is {near[0]} meant to be it?" if near else "README.md says what it must do."
            raise Wrong(f"kata.py does not define {name}(). {advice}")
        function = getattr(self._module, name)

        def call(*arguments: Any) -> Any:
            self._call = name, arguments
            result = function(*arguments)
            self.has_answered = self.has_answered or not isinstance(function, type)
            return result

        vars(self)[name] = call
        return call


def whole(value: Any, what: str) -> int:
    """The value as an int. `what` says where it came from."""
    if not isinstance(value, Integral):
        raise _wrong_type(value, what, "a whole number (an int)")
    return int(value)


def real(value: Any, what: str) -> float:
    """The value as a float."""
    if not isinstance(value, Real):
        raise _wrong_type(value, what, "a number")
    return float(value)


def flag(value: Any, what: str) -> bool:
    """The value as a bool."""
    if getattr(value, "ndim", 0) or value not in (False, True):
        raise _wrong_type(value, what, "True or False")
    return bool(value)


def items(value: Any, what: str, length: int | None = None) -> list[Any]:
    """The items of a tuple, list, array or iterator."""
    wanted = "a list" if length is None else f"{length} values"
    if isinstance(value, str | dict | set) or not hasattr(value, "__iter__"):
        raise _wrong_type(value, what, wanted)
    found = list(value)
    if length not in (None, len(found)):
        raise Wrong(f"{what} must be {wanted}, but it is {len(found)}: {show(found)}.")
    return found


def _wrong_type(value: object, what: str, wanted: str) -> Wrong:
    if value is None:
        return Wrong(f"{what} must be {wanted}, but it is None. Is a `return` missing?")
    shown = str(value) if isinstance(value, float) else show(value)
    return Wrong(f"{what} must be {wanted}, but it is {shown}, of type {type(value).__name__}.")
