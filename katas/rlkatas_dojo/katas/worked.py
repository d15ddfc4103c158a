"""Hold a learner's function to worked answers, and see which known mistake gives theirs."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlkatas_dojo import Code, Pitfall, Wrong, items, real, show

Case = tuple[Any, ...]
LONGEST_CALL = 900  # characters. A longer one is abridged.


@dataclass(frozen=True)
class Worked:
    """A right number, and the arithmetic that gives it."""

    value: float
    working: str = ""


@dataclass(frozen=True)
class Function:
    """One function of the kata whose checks.py is `checks`.

    `answer` takes the same arguments, and gives a Worked, or lists or a dict of them. If the
    function changes its first arguments, `in_place` names them, and `answer` gives a list of them.
    """

    checks: str
    name: str
    answer: Callable[..., Any]
    pitfalls: Sequence[Pitfall] = ()
    in_place: Sequence[str] = ()
    close: float = 1e-9
    _seen: list[tuple[Case, list[float]]] = field(default_factory=list, init=False)

    def check(self, code: Code, case: Case) -> None:
        """Raise Wrong if the learner's function gets this case wrong."""
        entries = self._entries(getattr(code, self.name), case)
        self._seen.append((case, [found for _, found, _ in entries]))
        for label, found, right in entries:
            if not self._agree(found, right.value):
                matching = [pitfall for pitfall in self.pitfalls if self._explains(pitfall)]
                raise Wrong(
                    f"{written(self.name, case)}{label}\n"
                    f"  expected {right.value:.10g}   {right.working}".rstrip()
                    + f"\n  found    {found:.10g}",
                    matching[0] if len(matching) == 1 else None,
                )

    def _entries(self, function: Callable[..., Any], case: Case) -> list[tuple[str, float, Worked]]:
        """Each number that the call gives: where it is, what it is, and what it should be."""
        result, given = call(function, self.name, case, len(self.in_place))
        right = self.answer(*copy.deepcopy(case))
        if not self.in_place:
            return list(_paired(result, right, f"What {written(self.name, case)} returns", ""))
        return [
            entry
            for name, found, wanted in zip(self.in_place, given, right, strict=False)
            for entry in _paired(found, wanted, name, f"\n\nAfter that call, {name}")
        ]

    def _agree(self, one: float, other: float) -> bool:
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=self.close)

    def _explains(self, pitfall: Pitfall) -> bool:
        """Whether this mistake gives every number that the learner has given so far."""
        solution = Path(self.checks).with_name("solution.py").read_text(encoding="utf-8")
        names: dict[str, Any] = {}
        exec(pitfall.spoil(solution), names)
        try:
            return all(
                self._agree(entry[1], found)
                for case, answer in self._seen
                for entry, found in zip(self._entries(names[self.name], case), answer, strict=True)
            )
        except ZeroDivisionError:
            return False


def call(function: Callable[..., Any], name: str, case: Case, free: int = 0) -> tuple[Any, Case]:
    """The result of a call on copies, and those copies. Only the first `free` may change."""
    given = copy.deepcopy(case)
    result = function(*given)
    for before, after in zip(case[free:], given[free:], strict=True):
        if repr(before) != repr(after):
            raise Wrong(
                f"{written(name, case)}\n\nThat call changed its argument {show(before)} to "
                f"{show(after)}. The caller still needs it, so work on a copy."
            )
    return result, given


def written(name: str, case: Case) -> str:
    """The call as code."""
    text = f"{name}({', '.join(map(repr, case))})"
    return text if len(text) <= LONGEST_CALL else f"{name}({', '.join(map(show, case))})"


def worked_return(rewards: Sequence[float], gamma: float) -> Worked:
    """The discounted sum of these rewards."""
    powers = ["", f"{gamma:g} x ", *(f"{gamma:g}^{k} x " for k in range(2, 5))]
    terms = [f"{power}{reward:g}" for power, reward in zip(powers, rewards, strict=False)]
    working = "= " + " + ".join(terms + ["..."] * (len(rewards) > len(terms)))
    total = sum(gamma**k * reward for k, reward in enumerate(rewards))
    return Worked(total, working if terms else "since there are no rewards")


def _paired(found: Any, right: Any, what: str, label: str) -> Iterator[tuple[str, float, Worked]]:
    if isinstance(right, Worked):
        yield label, real(found, what), right
        return
    if isinstance(right, dict):
        if not isinstance(found, Mapping) or set(found) != set(right):
            raise Wrong(f"{what} must be a dict with the keys {sorted(right)}, not {show(found)}.")
        keys = sorted(right)
    else:
        found, keys = items(found, what, len(right)), list(range(len(right)))
    for key in keys:
        inside = f"Entry {key} of {what.replace('What', 'what').replace('Entry', 'entry')}"
        if found[key] is None:  # not for want of a `return`, as real() would suggest
            raise Wrong(f"{inside} must not be None.")
        yield from _paired(found[key], right[key], inside, f"{label}[{key}]")
