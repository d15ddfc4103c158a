"""Take a request to end as Ctrl-C, and keep either from landing in the middle of an update."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

# From `kill`, from a terminal that closes, and from Ctrl-Break on Windows.
ENDINGS = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]
ECHO_SECONDS = 1.0  # `timeout` and closing terminals signal twice, which must not spoil the save


class _Gate:
    """Raises KeyboardInterrupt for a signal. While it is shut, the first signal waits."""

    def __init__(self) -> None:
        self.is_shut = self.has_waiting = False
        self.last_ending = -math.inf

    def on_interrupt(self, *_: object) -> None:
        if self.has_waiting or not self.is_shut:
            raise KeyboardInterrupt
        self.has_waiting = True

    def on_ending(self, *_: object) -> None:
        if time.monotonic() > self.last_ending + ECHO_SECONDS:
            self.last_ending = time.monotonic()
            self.on_interrupt()


_gate = _Gate()


@contextmanager
def endings_as_interrupts() -> Iterator[None]:
    """Make SIGTERM and SIGHUP act as Ctrl-C. One that is ignored, as under nohup, stays so."""
    _gate.last_ending = -math.inf
    with _handling(ENDINGS, _gate.on_ending, in_place_of=signal.SIG_DFL):
        yield


@contextmanager
def deferred_interrupt() -> Iterator[None]:
    """Hold Ctrl-C until the block ends, so that no update is left half done. Two force it."""
    if _gate.is_shut or not _in_main_thread():
        yield
        return
    try:
        _gate.is_shut, _gate.has_waiting = True, False
        with _handling([signal.SIGINT], _gate.on_interrupt, in_place_of=signal.default_int_handler):
            yield
    finally:
        _gate.is_shut = False
    if _gate.has_waiting:
        raise KeyboardInterrupt


@contextmanager
def _handling(
    signals: Iterable[int], handler: Callable[..., None], in_place_of: Callable[..., object] | int
) -> Iterator[None]:
    """Handle those of the signals that the program around us has left alone."""
    ours = [n for n in signals if _in_main_thread() and signal.getsignal(n) is in_place_of]
    try:
        for number in ours:
            signal.signal(number, handler)
        yield
    finally:
        for number in ours:
            signal.signal(number, in_place_of)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
