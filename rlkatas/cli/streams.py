"""Output that fails must not stop a command from saving, nor change what it found."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

# As in `rlkatas table taxi | head`. Windows calls a closed pipe an invalid argument.
READER_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class GuardedStream:
    """A text stream that notes its first error, and discards what is written after it."""

    def __init__(self, stream: TextIO | None) -> None:
        self.error = None if stream else OSError(errno.EBADF, "it is closed")
        self._stream = stream or open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

    @property
    def problem(self) -> str | None:
        """What went wrong. A reader that has seen enough is no problem."""
        if self.error is None or self.error.errno in READER_LEFT:
            return None
        return self.error.strerror or str(self.error)

    def writable(self) -> bool:
        return self.error is None

    def write(self, text: str) -> int:
        with self._noting_errors():
            self._stream.write(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        with self._noting_errors():
            self._stream.writelines(lines)

    def flush(self) -> None:
        with self._noting_errors():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = self.error or error
            # Otherwise Python tries the rest again as it exits, and complains.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
