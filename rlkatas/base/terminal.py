"""Show frames of text."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def screen() -> Iterator[Callable[[str], None]]:
    """A function that shows a frame: in place on a terminal, and below the last one elsewhere."""
    if not sys.stdout.isatty():
        yield lambda frame: print(frame, end="\n\n")
        return
    from rich.live import Live
    from rich.text import Text

    with Live(auto_refresh=False) as live:
        yield lambda frame: live.update(Text.from_ansi(frame), refresh=True)
