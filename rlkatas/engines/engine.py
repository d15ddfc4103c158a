"""Run a loop in short slices, and choose between Python and compiled code."""

import math
import time
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal, TypeVar
from weakref import WeakKeyDictionary

from rlkatas.base.interrupts import deferred_interrupt
from rlkatas.base.options import EngineChoice
from rlkatas.engines import machine_code
from rlkatas.engines.errors import EngineError, NotCompilableError
from rlkatas.engines.interpreted import Interpreted
from rlkatas.engines.program import Program
from rlkatas.engines.reuse import program_for
from rlkatas.engines.scalar_code import is_scalar_code
from rlkatas_registry import (
    PluginCrashError,
    RlkatasError,
    RlkatasWarning,
    explain,
    says_compilable,
)

Mode = EngineChoice | Literal["plain"]
"""`plain` is Python on the plugin's own arrays. Every other mode must give what it gives."""
Result = TypeVar("Result")

SLICE_SECONDS = 0.04  # short enough for progress bars and Ctrl-C
FIRST_SLICE = 64
USUAL_PACE = 1e-6  # seconds for an interpreted step

_proofs: dict[str, bool] = {}
# For each plugin class: the seconds and the steps interpreted so far in this process.
_interpreted: WeakKeyDictionary[type, tuple[float, int]] = WeakKeyDictionary()


class Engine:
    """Calls `loop(plugin, budget, *arguments)`, which returns how many units of work it did.

    The loop keeps its place in its arguments, so slices may be of any length. `calls` names the
    plugin's methods that it calls, with their arguments' types.

    In `auto` mode, scalar code is compiled once that will pay. Other code may round differently
    when compiled, so it is compiled from its first step, and the clock has no say in its result.
    """

    def __init__(
        self,
        loop: Callable[..., int],
        plugin: object,
        name: str,
        mode: Mode,
        calls: dict[str, tuple[str, ...]] | None = None,
    ) -> None:
        self.name, self.seconds = "python", 0.0
        self._loop, self._plugin, self._plugin_name, self._mode = loop, plugin, name, mode
        self._calls, self._slice = calls, FIRST_SLICE
        self._may_compile = mode == "auto" and machine_code.can_compile(type(plugin))
        self._wants_to_compile = mode == "compiled"
        self.refresh()

    def refresh(self) -> None:
        """Call this after the plugin has run code of its own, which may have changed anything."""
        for stale in ("_program", "_is_scalar_code", "_interpreter"):
            vars(self).pop(stale, None)
        self._compiled: Callable[..., int] | None = None
        self._wants_to_compile |= self.name == "compiled"
        self._wants_to_compile |= self._may_compile and not self._is_scalar_code

    def expect(self, work: float) -> None:
        """Say that about this much work is left, so that it is compiled if that will pay."""
        if self._may_compile and not self._wants_to_compile:
            spent, done = _interpreted.get(type(self._plugin), (0.0, 0))
            pace = spent / done if spent > SLICE_SECONDS else USUAL_PACE
            self._wants_to_compile = machine_code.pays(self._program, max(spent, work * pace))

    def work(self, most: int, *arguments: Any) -> int:
        """Run one slice of at most `most` units. Ctrl-C takes effect when it ends."""
        with deferred_interrupt():
            if self._wants_to_compile:
                self._compile(arguments)
            began = time.perf_counter()
            done = self._run(min(most, self._slice), *arguments)
            seconds = time.perf_counter() - began
            self.seconds += seconds
            if not self._compiled:
                spent, before = _interpreted.get(type(self._plugin), (0.0, 0))
                _interpreted[type(self._plugin)] = (spent + seconds, before + done)
            if done == self._slice:
                self._slice = math.ceil(done * min(8, SLICE_SECONDS / (seconds + 1e-9)))
        return done

    def release(self) -> None:
        """Call this before anything but the loop looks at the plugin."""
        if "_interpreter" in vars(self):
            with deferred_interrupt():
                self._interpreter.release()

    @cached_property
    def _program(self) -> Program:
        return program_for(self._loop, self._plugin)

    @cached_property
    def _is_scalar_code(self) -> bool:
        if self._calls is None or self._mode == "plain":
            return False
        if not says_compilable(type(self._plugin)):  # then nothing else needs its key
            return is_scalar_code(self._program, self._calls)
        if self._program.key not in _proofs:
            _proofs[self._program.key] = is_scalar_code(self._program, self._calls)
        return _proofs[self._program.key]

    @cached_property
    def _interpreter(self) -> Interpreted:
        return Interpreted(
            self._loop, self._plugin, self._program if self._is_scalar_code else None
        )

    def _run(self, *arguments: Any) -> int:
        try:
            return (self._compiled or self._interpreter)(*arguments)
        except RlkatasError:
            raise
        except Exception as error:
            if self._compiled and isinstance(error, IndexError) and ", line " in str(error):
                raise PluginCrashError(f"{self._plugin_name} raised {explain(error)}") from error
            if self._compiled:
                raise EngineError(f"{self._plugin_name} cannot run compiled: {error}") from error
            if self._is_scalar_code:  # as when 1 / 0.0 raises, where numpy's is infinite
                raise EngineError(f"{self._plugin_name} raised {explain(error)}") from error
            raise

    def _compile(self, arguments: tuple[Any, ...]) -> None:
        self._wants_to_compile = self._may_compile = False
        self.release()
        try:
            self._compiled = machine_code.bind(self._program, arguments, self._is_scalar_code)
        except NotCompilableError as reason:
            if self._mode == "compiled":
                raise RlkatasError(f"{self._plugin_name} cannot be compiled: {reason}") from reason
            note = f"{self._plugin_name} is interpreted, because it cannot be compiled: {reason}"
            warnings.warn(note, RlkatasWarning, stacklevel=1)
        if self._compiled and self.name == "python":
            self._slice = 1024 * FIRST_SLICE
        self.name = "compiled" if self._compiled else "python"


def falling_back(job: Callable[[Mode], Result], mode: Mode) -> Result:
    """Do the job. If a fast engine gives up half way, begin it again on a plainer one."""
    try:
        return job(mode)
    except EngineError as error:
        if mode == "compiled":
            raise
        if "compiled" in str(error):
            warnings.warn(f"{error}. It is run again, interpreted.", RlkatasWarning, stacklevel=1)
            return falling_back(job, "python")
    return job("plain")
