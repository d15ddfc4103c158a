"""Check calls that return numbers or change arrays in place, against a kata's solution."""

import re
from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, Wrong, items, real, show
from rlkatas_dojo.katas.chances import DRAWS, fits

RESULT = "result"
Effects = dict[str, Floats]
"""What a call returned, and what its arguments held afterwards."""


def numbers(rng: np.random.Generator, *shape: int) -> Floats:
    """All different and none round, but short enough to follow by hand."""
    pool = [number / 100 for number in range(-899, 900) if number % 5]
    return np.asarray(rng.choice(pool, shape, replace=False))


@dataclass(frozen=True)
class Call:
    """One case. `working` explains the right answer; without `returns`, the result is ignored."""

    function: str
    arguments: dict[str, Any]
    working: str = ""
    returns: bool = False

    def effects(self, code: Any, rng: np.random.Generator | None = None) -> Effects:
        """Make the call on copies. An argument named `rng` is filled in here."""
        given = {name: copy(value) for name, value in self.arguments.items()}
        if "rng" in given:
            given["rng"] = rng or np.random.default_rng(0)
        with np.errstate(all="ignore"):
            result = getattr(code, self.function)(*given.values())
        found = {RESULT: self._read(result)} if self.returns else {}
        for name, value in given.items():
            if isinstance(value, np.ndarray | list):
                found[name] = np.array(value, float)
            elif isinstance(value, dict):
                found[name] = _rows(name, value)
        return found

    def _read(self, result: Any) -> Floats:
        what = f"What {self.function}() returns"
        if np.iterable(result):
            return np.array([real(item, f"{what}, in each place,") for item in items(result, what)])
        return np.array(real(result[()] if isinstance(result, np.ndarray) else result, what))

    def __str__(self) -> str:
        """As code that runs when it is pasted."""
        lines, small = [], []
        for name, value in self.arguments.items():
            if isinstance(value, np.ndarray):
                lines.append(f"{name} = np.array({value.tolist()})")
            elif isinstance(value, list | dict):
                lines.append(f"{name} = {value}")
            elif name == "rng":
                lines.append("rng = np.random.default_rng(0)")
            else:
                small.append(f"{name} = {value}")
        lines += ["; ".join(small)] if small else []
        lines.append(f"{'result = ' * self.returns}{self.function}({', '.join(self.arguments)})")
        return "\n".join(f"  {line}" for line in lines)


class Marker:
    """Holds the solution that lies beside `checks_file`, and what each pitfall makes of it."""

    def __init__(self, checks_file: str) -> None:
        self.source = Path(checks_file).with_name("solution.py").read_text(encoding="utf-8")
        self.solution = module(self.source)

    def expect(self, code: Code, calls: Sequence[Call], *suspects: Pitfall) -> None:
        """Raise Wrong at the first difference. A suspect is named if it explains every call."""
        for call in calls:
            found, right = call.effects(code), call.effects(self.solution)
            if not same(found, right):
                raise Wrong(_difference(call, found, right), self._culprit(code, calls, suspects))

    def expect_any(
        self, code: Code, call: Call, possible: dict[str, Effects], *suspects: Pitfall
    ) -> None:
        """Raise Wrong unless a random call has these effects alone, each as often as the others."""
        seen = _sample(code, call, DRAWS)
        if not all(map(same, seen, _sample(code, call, 20))):
            raise Wrong(f"{call}\n\nThe same seed gives different results. Draw from rng alone.")
        distinct = {_key(effects): effects for effects in seen}
        ways = list(possible.values())
        # Ways with the same effects are counted together, under the first of them.
        firsts = [_place(way, ways) for way in ways]
        places = {key: _place(effects, ways) for key, effects in distinct.items()}
        counts = Counter(places[_key(effects)] for effects in seen)
        shares = [firsts.count(place) / len(ways) for place in range(len(ways))]
        if fits(counts, shares):
            return
        lines = [f"{call}\n\n{call.working} In {DRAWS:,} calls:", "  expected  found"]
        for place, label in enumerate([*possible, "something else"]):
            if (share := [*shares, 0][place]) or counts[place]:
                lines.append(f"  {share:>8.0%}  {counts[place] / DRAWS:>5.0%}  {label}")
        for pitfall in suspects:
            theirs = _sample(module(pitfall.spoil(self.source)), call, 200)
            if {_key(effects) for effects in theirs} == set(distinct):
                raise Wrong("\n".join(lines), pitfall)
        raise Wrong("\n".join(lines))

    def _culprit(
        self, code: Code, calls: Sequence[Call], suspects: Sequence[Pitfall]
    ) -> Pitfall | None:
        try:
            found = [call.effects(code) for call in calls]
        except (Wrong, Exception):  # no suspect crashes, so none explains this
            return None
        for pitfall in suspects:
            spoiled = module(pitfall.spoil(self.source))
            if all(map(same, found, (call.effects(spoiled) for call in calls))):
                return pitfall
        return None


def module(source: str) -> Any:
    """The functions that one of a kata's own files defines."""
    made = ModuleType("reference")
    exec(source, vars(made))
    return made


def close(found: Floats, right: Floats) -> Any:
    return np.isclose(found, right, rtol=1e-6, atol=1e-9, equal_nan=True)


def same(one: Effects, other: Effects) -> bool:
    return all(
        one[name].shape == other[name].shape and close(one[name], other[name]).all() for name in one
    )


def _rows(name: str, entries: dict[Any, Any]) -> Floats:
    """A dict from pairs to tuples, as a row for each entry, whatever order they came in."""
    try:
        return np.array(sorted((a, b, *value) for (a, b), value in entries.items()), float)
    except (TypeError, ValueError):
        message = f"{name} must map pairs to tuples of numbers, as README.md shows, not {entries}."
        raise Wrong(message) from None


def _difference(call: Call, found: Effects, right: Effects) -> str:
    name = next(name for name in right if not same({name: found[name]}, right))
    yours, wanted, before = found[name], right[name], call.arguments.get(name)
    note = call.working
    if isinstance(before, dict):
        name, note = f"{name}, with each key and its value as one row, and True as 1", ""
    elif before is not None and yours.shape == wanted.shape:
        index = tuple(np.argwhere(~close(yours, wanted))[0].tolist())
        name, yours, wanted = f"{name}{list(index)}", yours[index], wanted[index]
        if wanted == (old := np.array(before)[index]):
            note = "It must stay as it was."
        elif yours == old:
            note += "\nYours is as it was before the call."
    note = re.sub(r"(?<=[-+x] )(-[\d.]*\d)", r"(\1)", note)  # 3 - (-2), not 3 - -2
    lines = [name, f"  expected {show(wanted)}", f"  found    {show(yours)}"]
    return "\n\n".join([str(call), "\n".join(lines), note]).strip("\n")


def _sample(code: Any, call: Call, draws: int) -> list[Effects]:
    rng = np.random.default_rng(0)
    return [call.effects(code, rng) for _ in range(draws)]


def _key(effects: Effects) -> bytes:
    return b"".join(array.round(9).tobytes() for array in effects.values())


def _place(effects: Effects, ways: list[Effects]) -> int:
    return next((place for place, way in enumerate(ways) if same(effects, way)), len(ways))
