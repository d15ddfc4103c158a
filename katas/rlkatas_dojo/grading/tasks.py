"""The README's numbered tasks, as blocks of checks."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rlkatas_dojo.folder import KataFolder

begun: list[int] = []
"""The tasks that the running checks have entered, in order. The last is the one in hand."""
_last: list[float] = []


class _Enough(BaseException):
    """The next task is not wanted."""


@contextmanager
def task(number: int) -> Iterator[None]:
    """The checks in this block judge the README's task of this number."""
    if _last and number > _last[-1]:
        raise _Enough
    begun.append(number)
    yield


@contextmanager
def up_to(last: int | None) -> Iterator[None]:
    """Checks that run in this block end, without failing, once they are past this task."""
    begun.clear()
    _last.append(math.inf if last is None else last)
    try:
        with suppress(_Enough):
            yield
    finally:
        _last.pop()


def in_hand() -> int | None:
    return begun[-1] if begun else None


def count(kata: KataFolder) -> int:
    """How many tasks a kata has, or 0 if its checks have no task blocks.

    Checks stop at the first failure, so running them would not tell.
    """
    blocks = re.findall(r"with (?:.*[ .])?task\((\w+)\)", kata.text("checks.py"))
    if all(map(str.isdigit, blocks)):
        return max(map(int, blocks), default=0)
    return listed(kata)


def listed(kata: KataFolder) -> int:
    """How many numbered items the README has under its heading "Tasks"."""
    section = re.search(r"(?ms)^#+ Tasks?\b(.*?)(?=^## |\Z)", kata.text("README.md"))
    return len(re.findall(r"(?m)^\d+\. ", section[1])) if section else 0
