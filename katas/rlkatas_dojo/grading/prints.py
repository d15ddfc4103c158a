"""Keep the end of what a learner's code prints, which is nearest to the failure."""

import io
import re

MOST_LINES, MOST_BYTES = 8, 2000


class Prints(io.TextIOBase):
    """Takes text as a stream does, or bytes from a pipe."""

    def __init__(self) -> None:
        self._tail = b""

    def add(self, chunk: bytes) -> None:
        self._tail = (self._tail + chunk)[-MOST_BYTES - 1 :]

    def write(self, text: str) -> int:
        self.add(text.encode(errors="replace"))
        return len(text)

    def __str__(self) -> str:
        text = self._tail[-MOST_BYTES:].decode(errors="replace")
        lines = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text).splitlines()  # no terminal controls
        is_cut = len(self._tail) > MOST_BYTES or len(lines) > MOST_LINES
        return "\n".join(["(earlier lines are not shown)"] * is_cut + lines[-MOST_LINES:])
