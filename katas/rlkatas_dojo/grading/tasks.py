"""The README's numbered tasks, as blocks of checks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rlkatas_dojo.folder import KataFolder

begun: list[int] = []
"""The tasks that the running checks have entered, in order. The last is the one in hand."""


@contextmanager
def task(number: int) -> Iterator[None]:
    """The checks in this block judge the README's task of this number."""
    begun.append(number)
    yield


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
