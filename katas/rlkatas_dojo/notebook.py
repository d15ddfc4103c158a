"""Katas in a notebook: `show` one, write its functions in cells, and `check` them."""

import sys
from dataclasses import dataclass
from typing import Any

from rlkatas.authoring import Registry
from rlkatas_dojo.catalogue import Catalogue
from rlkatas_dojo.grading.in_process import check_here
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.progress import boxes


@dataclass(frozen=True, repr=False)
class Page:
    """Markdown, which a notebook renders and a console prints."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Checked:
    """A verdict that reads as it does in a terminal. It is true after a pass."""

    name: str
    verdict: Verdict

    def __bool__(self) -> bool:
        return self.verdict.status == "passed"

    def __repr__(self) -> str:
        heading = f"{self.name}: {self.verdict.status}\n{boxes(self.verdict)}".rstrip()
        text = str(self.verdict).replace("README.md", f"show({self.name!r})")
        return f"{heading}\n\n{text}".rstrip()


def show(kata: str | int) -> Page:
    """A kata's text, and the code to begin from."""
    katas = Catalogue(Registry())
    name = katas.named(str(kata))
    lead = f"Copy this into a cell in place of `kata.py`, finish it, and run `check({name!r})`."
    stub = f"```python\n{katas[name].text('stub.py')}```"
    return Page(f"{katas[name].text('README.md')}\n## Your code\n\n{lead}\n\n{stub}")


def check(kata: str | int, namespace: dict[str, Any] | None = None) -> Checked:
    """Check the functions that the caller has defined, or else those in `namespace`."""
    katas = Catalogue(Registry())
    name = katas.named(str(kata))
    if namespace is None:
        caller = sys._getframe(1)
        namespace = caller.f_globals | dict(caller.f_locals)
    return Checked(name, check_here(katas[name], namespace))
