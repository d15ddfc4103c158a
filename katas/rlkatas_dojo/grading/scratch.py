"""Run variants of a file without leaving a trace."""

import io
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import count
from pathlib import Path
from typing import Self

from rlkatas_dojo.grading.code import Code

_numbers = count()


class Scratch:
    """Each variant has a file and a name of its own, as plugins and worker processes need."""

    def __enter__(self) -> Self:
        self._temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self._file: Path | None = None
        return self

    def code(self, source: str, patience: float) -> Code:
        """It replaces the variant before it."""
        self._forget()
        self._file = file = self.folder / f"kata_variant_{next(_numbers)}.py"
        file.write_text(source, encoding="utf-8")
        return Code(file, patience)

    def _forget(self) -> None:
        if self._file:
            sys.modules.pop(self._file.stem, None)
            self._file.unlink(missing_ok=True)

    def __exit__(self, *_: object) -> None:
        self._forget()
        with suppress(ValueError):
            sys.path.remove(str(self.folder))
        self._temporary.cleanup()


class _Nowhere(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quietly() -> Iterator[None]:
    """The learner has seen their prints once, and never needs a variant's."""
    with (
        redirect_stdout(_Nowhere()),
        redirect_stderr(_Nowhere()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield
