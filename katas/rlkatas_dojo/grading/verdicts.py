"""How checks report a wrong answer, and what the learner is told."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from textwrap import fill, indent
from typing import Any, Literal

Status = Literal["not-started", "in-progress", "crashed", "timeout", "wrong", "passed"]


@dataclass(frozen=True)
class Pitfall:
    """A known mistake. Putting `wrong` in place of `right` in solution.py makes it."""

    name: str
    diagnosis: str
    right: str
    wrong: str

    def spoil(self, solution: str) -> str:
        return solution.replace(self.right, self.wrong)


class Wrong(BaseException):
    """The learner's code misbehaved. No `except Exception` of theirs can swallow this."""

    def __init__(self, message: str, pitfall: Pitfall | None = None) -> None:
        super().__init__(message)
        self.pitfall = pitfall
        self.matching = [pitfall] if pitfall else []


class Mismatch(Wrong):
    """A wrong value. `matching` holds every pitfall that would give it."""

    def __init__(self, message: str, found: object, matching: list[Pitfall]) -> None:
        super().__init__(message, matching[0] if matching else None)
        self.found, self.matching = found, matching


class Unwritten(Wrong):
    """The learner has no function of the name that the checks call."""


def expect(
    situation: str,
    found: object,
    expected: object,
    working: str = "",
    suspects: Mapping[Pitfall, object] | None = None,
) -> None:
    """Raise Wrong unless they agree. `suspects` holds what each known mistake would give here."""
    if not agree(found, expected):
        matching = [pitfall for pitfall, gives in (suspects or {}).items() if agree(found, gives)]
        working = f"   {working}" if working else ""
        message = f"{situation}\n  expected {show(expected)}{working}\n  found    {show(found)}"
        raise Mismatch(message, found, matching)


@contextmanager
def suspecting(pitfall: Pitfall) -> Iterator[None]:
    """Suspect this pitfall of any failure in this block, even a crash."""
    try:
        yield
    except (Wrong, Exception) as error:
        if getattr(error, "pitfall", None) is None:
            vars(error)["pitfall"] = pitfall
        raise


def agree(one: object, other: object) -> bool:
    """Equality that forgives rounding."""
    if isinstance(one, float | int) and isinstance(other, float | int):
        return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(agree, one, other))
    return one == other


def show(value: Any) -> str:
    """A value as a learner would type it."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        parts = [show(item) for item in value[:12]]
        fitting = max(1, sum(length <= 60 for length in accumulate(map(len, parts))))
        inside = ", ".join(parts[:fitting]) + ", ..." * (len(value) > fitting)
        return f"[{inside}]" if isinstance(value, list) else f"({inside}{',' * (len(value) == 1)})"
    if isinstance(value, float):
        return f"{value:.8g}"
    return f"{value!r:.80}" if " at 0x" not in repr(value) else f"<{type(value).__name__}>"


@dataclass(frozen=True)
class Verdict:
    """The first failure, or a pass.

    `task` is the one that failed, of `tasks` (0 for a kata without task blocks). `line` is the line
    of the learner's file to look at. `frames` are a pay-off's replay, and text pay-offs have none.
    """

    status: Status
    message: str = ""
    diagnosis: str | None = None
    pitfall: str | None = None
    output: str = ""
    frames: list[str] = field(default_factory=list)
    task: int | None = None
    tasks: int = 0
    line: int | None = None

    def __str__(self) -> str:
        lines = self.message.split("\n")
        parts = ["\n".join(line if _is_laid_out(line) else fill(line, 96) for line in lines)]
        if self.diagnosis:
            parts.append(fill(f"Diagnosis ({self.pitfall}): {self.diagnosis}", 80))
        if self.output:
            parts.append(
                "Your code printed:\n" + indent(self.output.rstrip(), "  | ", lambda _: True)
            )
        return "\n\n".join(filter(None, parts))


def _is_laid_out(line: str) -> bool:
    """Drawings and workings are short or indented, and code must stay fit to paste."""
    return line[:1] in " |" or bool(re.match(r"\w+ = |[\w.]+\(.*\)$", line))
