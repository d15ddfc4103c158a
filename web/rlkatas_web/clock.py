"""Stop a learner's endless loop. A browser has no process to kill, and no thread to keep time."""

import sys
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from pathlib import Path
from types import CodeType, FrameType

TOOL = 3  # one of sys.monitoring's unreserved ids
TICKS_PER_LOOK = 16  # reading a browser's clock is slow
USUAL_SECONDS = 0.003  # for the loop in `slowness`, where a kata's time limit is generous
SLOWEST = 10


class OutOfTime(BaseException):
    """No `except Exception` of the learner's can swallow this."""


@cache
def slowness() -> int:
    """By how much to stretch time limits here, so that right code on a slow machine passes."""
    seconds = min(timeit.repeat("sum(i * i for i in range(20_000))", number=1, repeat=5))
    return min(max(1, round(seconds / USUAL_SECONDS)), SLOWEST)


@contextmanager
def time_limit(
    seconds: float, folder: Path, on_expiry: Callable[[FrameType], None]
) -> Iterator[None]:
    """Once the time is up, every loop and call in the folder's files raises OutOfTime.

    `on_expiry` gets the frame of the first. Trust it, since a bare `except` can catch the rest.
    """
    deadline, turns = time.monotonic() + seconds, cycle(range(TICKS_PER_LOOK))
    prefix, has_expired = str(folder), False

    def tick(code: CodeType, *_: int) -> object:
        nonlocal has_expired
        if not code.co_filename.startswith(prefix):
            return sys.monitoring.DISABLE
        if not has_expired:
            if next(turns) or time.monotonic() < deadline:
                return None
            has_expired = True
            on_expiry(sys._getframe(1))
        raise OutOfTime

    events = sys.monitoring.events
    sys.monitoring.use_tool_id(TOOL, "rlkatas")
    for event in (events.JUMP, events.PY_START):
        sys.monitoring.register_callback(TOOL, event, tick)
    sys.monitoring.set_events(TOOL, events.JUMP | events.PY_START)
    try:
        yield
    finally:
        sys.monitoring.set_events(TOOL, events.NO_EVENTS)
        sys.monitoring.free_tool_id(TOOL)
