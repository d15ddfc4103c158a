"""Run a loop in short slices, and move it to compiled code when that will pay."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from rlkatas.engines.interpreted import Interpreted
from rlkatas.engines.program import NotCompilableError, Program, can_compile
from rlkatas.options import EngineChoice
from rlkatas_registry import RlkatasError

SLICE_SECONDS = 0.04  # short enough for progress bars and Ctrl-C
FIRST_SLICE = 64

# What switching costs, in seconds. Compiling counts for half, since later runs load it for nothing.
IMPORT_NUMBA, LOAD_FROM_CACHE, COMPILE = 0.6, 0.03, 0.7

# For each plugin class: the seconds and the units of work interpreted so far in this process.
_interpreted: WeakKeyDictionary[type, tuple[float, int]] = WeakKeyDictionary()
_switching = [0.0]


class Engine:
    """Calls `loop(plugin, budget, *arguments)`, which returns how many units of work it did.

    The loop keeps its place in its arguments, and both engines compute the same bits. So the
    slices may be of any length, and the engine may change between any two.
    """

    def __init__(
        self,
        loop: Callable[..., int],
        plugin: object,
        name: str,
        choice: EngineChoice = "auto",
        check_bounds: bool = False,
    ) -> None:
        self.name = "python"
        self.seconds = 0.0
        self._loop, self._plugin, self._plugin_name = loop, plugin, name
        self._check_bounds = check_bounds
        self._interpreted = Interpreted(loop, plugin)
        self._call: Callable[..., int] = self._interpreted
        self._slice = FIRST_SLICE
        self._must_compile = self._wants_to_compile = choice == "compiled"
        self._may_compile = choice == "auto" and can_compile(type(plugin))

    def weigh(self, likely: float, at_least: float) -> None:
        """Decide whether to compile, given the units of work that are left."""
        if not self._may_compile:
            return
        spent, done = _interpreted.get(type(self._plugin), (0.0, 0))
        pace = spent / done if spent > SLICE_SECONDS / 4 else 0.5e-6
        if "numba" not in sys.modules and likely * pace < IMPORT_NUMBA:
            return
        # A forecast made early in a run is unsure, so it counts only after a fair wait.
        work = likely if spent >= self._switching_cost / 5 else at_least
        self._wants_to_compile = work * pace >= self._switching_cost

    def work(self, most: int, *arguments: Any) -> int:
        """Run one slice of at most `most` units. Ctrl-C takes effect when it ends."""
        with deferred_interrupt():
            if self._wants_to_compile:
                self._compile(arguments)
            budget, began = min(most, self._slice), time.perf_counter()
            done = self._call(budget, *arguments)
            seconds = time.perf_counter() - began
            self.seconds += seconds
            if self.name == "python":
                spent, before = _interpreted.get(type(self._plugin), (0.0, 0))
                _interpreted[type(self._plugin)] = (spent + seconds, before + done)
            if done == self._slice:
                self._slice = math.ceil(done * min(8, SLICE_SECONDS / (seconds + 1e-9)))
        return done

    def release(self) -> None:
        """Call this before anything but the loop looks at the plugin."""
        with deferred_interrupt():
            self._interpreted.release()

    @cached_property
    def _program(self) -> Program:
        return Program(self._loop, self._plugin, self._check_bounds)

    @cached_property
    def _switching_cost(self) -> float:
        if self._program.is_loaded:
            return 0.0
        first_use = 0.0 if "rlkatas.engines.compiled" in sys.modules else IMPORT_NUMBA
        return first_use + (LOAD_FROM_CACHE if self._program.is_cached else COMPILE)

    def _compile(self, arguments: tuple[Any, ...]) -> None:
        self._wants_to_compile = self._may_compile = False
        self.release()
        began = time.perf_counter()
        try:
            self._call = self._program.compile(arguments)
        except NotCompilableError as reason:
            if self._must_compile:
                raise RlkatasError(f"{self._plugin_name} cannot be compiled: {reason}") from reason
        else:
            self.name, self._slice = "compiled", 1024 * FIRST_SLICE
        _switching[0] += time.perf_counter() - began


def switching_seconds() -> float:
    """How long this process has spent importing numba, compiling and loading."""
    return _switching[0]


@contextmanager
def deferred_interrupt() -> Iterator[None]:
    """Hold Ctrl-C until the block ends, so that no update is left half done. Two force it."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed = False

    def note(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt
