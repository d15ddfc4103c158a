"""Let long work deep in the solver say how far it has got, whoever asked for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rlkatas.base.options import Progress

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(progress: Progress | None) -> Iterator[None]:
    token = _listener.set(progress or _listener.get())
    try:
        yield
    finally:
        _listener.reset(token)


def report(what: str, done: int, total: int) -> None:
    if listener := _listener.get():
        listener(what, done, total)
