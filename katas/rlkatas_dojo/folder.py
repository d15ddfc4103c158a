"""A kata is a folder of six files. docs/writing-katas.md describes them."""

import re
import runpy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FILES = ("README.md", "hints.md", "stub.py", "solution.py", "twin.py", "checks.py")


@dataclass(frozen=True)
class KataFolder:
    """`seconds` is how long the checks may take on a learner's file.

    An `open_ended` kata passes so many programs that an edit which passes points at no mistake.
    One that `needs_processes` cannot be checked in a browser.
    """

    folder: Path
    seconds: float = 5.0
    open_ended: bool = False
    needs_processes: bool = False

    def text(self, file: str) -> str:
        return (self.folder / file).read_text(encoding="utf-8")

    def checks(self) -> dict[str, Any]:
        """The names in its checks.py, run afresh."""
        return runpy.run_path(str(self.folder / "checks.py"))

    @property
    def title(self) -> str:
        return self.text("README.md").partition("\n")[0].lstrip("# ")

    @property
    def hints(self) -> list[str]:
        """From a nudge to nearly the answer."""
        return [
            hint.strip() for hint in re.split(r"(?m)^---$", self.text("hints.md")) if hint.strip()
        ]

    def hints_for(self, task: int | None) -> list[str]:
        """Those that open with "Task N.", and those for any task. With no task, all of them."""
        owners = [(hint, re.match(r"Task (\d+)\.", hint)) for hint in self.hints]
        return [hint for hint, owner in owners if not owner or task in (None, int(owner[1]))]

    def is_stub(self, file: Path) -> bool:
        """Whether the learner's file is untouched, but for the line endings that git may change."""
        return file.read_bytes().replace(b"\r\n", b"\n") == self.text("stub.py").encode()
