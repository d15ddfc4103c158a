"""The learner's file as checks see it, and readers for what it returns."""

import ast
import difflib
import inspect
import sys
from collections.abc import Callable, Mapping
from importlib.util import decode_source
from numbers import Integral, Real
from pathlib import Path
from types import ModuleType
from typing import Any

from rlkatas_dojo.grading import patience
from rlkatas_dojo.grading.calls import Call, snapshot
from rlkatas_dojo.grading.verdicts import Unwritten, Wrong, show

Function = Callable[..., Any]


class Code:
    """`code.update(...)` calls the learner's `update`, and remembers the call for messages.

    The code is a file, or the names in a notebook. `loop_seconds` limits each loop of a file.
    What only the grader uses begins with `_`, so as not to hide a learner's function of that name.
    """

    def __init__(self, origin: Path | Mapping[str, Any], loop_seconds: float | None = None) -> None:
        self._source: str | None = None
        self._call: Call | None = None
        self._calls = 0
        self.has_answered = self._is_running = False
        self._divert: Callable[[str, Function], Function] | None = None
        self._origin, self._loop_seconds = origin, loop_seconds
        self._names = {} if isinstance(origin, Path) else origin

    @property
    def _is_file(self) -> bool:
        return isinstance(self._origin, Path)

    @property
    def path(self) -> Path:
        if not isinstance(self._origin, Path):
            raise Wrong("This kata's checks read a file. Write it in a workspace's kata.py.")
        return self._origin

    def _afresh(self, loop_seconds: float) -> "Code":
        """The same code, yet to be loaded and called."""
        return Code(self._origin, loop_seconds)

    def load(self) -> None:
        """Run the file. It can import its neighbours, and worker processes can import it."""
        if not self._is_file:
            return
        module = sys.modules[self.path.stem] = ModuleType(self.path.stem)
        module.__file__ = str(self.path)
        self._names = names = vars(module)
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))
        text = self.path.read_bytes()
        tree = ast.parse(text, self.path)
        self._source = decode_source(text)
        if self._loop_seconds is not None:
            names[patience.CLOCK] = patience.clock_for(self._loop_seconds)
            tree = patience.with_timed_loops(tree)
        exec(compile(tree, self.path, "exec"), names)

    @property
    def last_call(self) -> str:
        """As in "encode(1, 2, 3, 0)"."""
        return self._call.text if self._call else ""

    def _owns(self, filename: str) -> bool:
        """Whether the learner wrote this file, or this cell."""
        if self._is_file:
            return Path(filename).parent == self.path.parent
        called = self._call.function if self._call else None
        parts = list(vars(called).values()) if isinstance(called, type) else [called]
        homes = [part.__globals__ for part in parts if inspect.isfunction(part)]
        parts += [value for home in homes for value in home.values()]
        return any(
            inspect.isfunction(part)
            and part.__code__.co_filename == filename
            and any(part.__globals__ is home for home in homes)
            for part in parts
        )

    def defines(self, name: str) -> bool:
        return callable(self._names.get(name))

    def _get(self, name: str) -> Function:
        """The learner's function or class itself."""
        if self.defines(name):
            function: Function = self._names[name]
            return function
        others = [other for other in self._names if self.defines(other) and other not in vars(self)]
        missing = f"{'kata.py' if self._is_file else 'Your code'} does not define {name}()."
        if near := difflib.get_close_matches(name, others, 1, cutoff=0.75):
            raise Wrong(f"{missing} Is {near[0]} meant to be it?")
        raise Unwritten(f"{missing} README.md says what it must do.")

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        function = self._get(name)

        def call(*arguments: Any, **keywords: Any) -> Any:
            self._call = Call(name, function, [snapshot(each) for each in arguments], keywords)
            self._calls += 1
            chosen = self._divert(name, function) if self._divert else function
            was_running, self._is_running = self._is_running, True
            try:
                result = chosen(*arguments, **keywords)
            finally:
                self._is_running = was_running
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
