"""Spare each of a sweep's many short runs the reading of its agent's code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rlkatas.engines.program import Program

_code: ContextVar[str | None] = ContextVar("code", default=None)
_latest: dict[tuple[str, object], Program] = {}


@contextmanager
def same_code(digest: str) -> Iterator[None]:
    """Promise that all blocks with this digest run the same code."""
    token = _code.set(digest)
    try:
        yield
    finally:
        _code.reset(token)


def program_for(loop: Callable[..., int], plugin: object) -> Program:
    if (digest := _code.get()) is None:
        return Program(loop, plugin)
    earlier = _latest.get((digest, loop))
    program = (earlier and earlier.moved_to(plugin)) or Program(loop, plugin)
    _latest.clear()
    return _latest.setdefault((digest, loop), program)


def forget() -> None:
    _latest.clear()
