"""Check a learner's function against the solution's, and show the working where they differ."""

import inspect
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, reduce
from numbers import Real
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np

from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, Wrong, agree, as_code, items, real, show
from rlkatas_dojo.grading.verdicts import Mismatch
from rlkatas_dojo.katas.chances import DRAWS, fits

Case = tuple[Any, ...]
"""The arguments of one call, less the `rng` that comes last in a random one."""
Working = str | Sequence["Working"] | Mapping[int, "Working"]
"""The arithmetic behind a right answer: one text for all of it, or one for each entry."""
Effects = dict[str, Any]
"""What each argument holds after a call, by name, and the "result" if one is wanted."""
Keys = tuple[Any, ...]
"""The way to an entry of some effects: ("q", 1, 2) leads to q[1, 2]."""


class Function:
    """A function of a kata's solution.py, and the pitfalls that spoil it.

    Numbers must `agree`, unless `within` says how near they must be. If the solution is annotated
    `-> None`, the learner's result is ignored.
    """

    def __init__(
        self, solution: Callable[..., Any], *pitfalls: Pitfall, within: float | None = None
    ) -> None:
        self.solution, self.pitfalls, self.within = solution, pitfalls, within
        self.name, signature = solution.__name__, inspect.signature(solution)
        self.parameters = list(signature.parameters)
        self.returns = signature.return_annotation is not None

    def check(self, code: Code, case: Case, working: Working = "") -> None:
        """Raise Wrong unless the learner's function has the same effects as the solution's.

        Call it from a loop in checks.py. The grader names a pitfall that matches on every turn.
        """
        found = self._effects(getattr(code, self.name), case)
        if not self._same(found, right := self._effects(self.solution, case)):
            matching = []
            for pitfall, mutant in self._mutants.items():
                with suppress(Exception):  # a mutant may crash where the learner does not
                    if self._same(found, self._effects(mutant, case)):
                        matching.append(pitfall)
            raise Mismatch(self._explain(case, found, right, working), repr(found), matching)

    def result(self, code: Code, case: Case) -> Any:
        """What the learner returns, where several answers are right. No argument may change."""
        found = self._effects(getattr(code, self.name), case)
        result = found.pop("result")
        if not self._same(found, before := _listed(self._arguments(case))):
            raise Wrong(self._explain(case, found, before))
        return result

    def check_chances(
        self, code: Code, case: Case, possible: Mapping[str, Effects], working: str
    ) -> None:
        """Raise Wrong unless a random call makes these changes alone, each equally often."""
        call, seen = self.written(case), self._sample(getattr(code, self.name), case, DRAWS)
        if not self._same(self._sample(getattr(code, self.name), case, 20), seen[:20]):
            raise Wrong(f"{call}\n\nThe same seed gives different results. Draw from rng alone.")
        ways = [_listed(self._arguments(case) | changes) for changes in possible.values()]
        expected, counts = self._tally(ways, ways), self._tally(seen, ways)
        shares = [expected[place] / len(ways) for place in range(len(ways) + 1)]
        if fits(counts, shares):
            return
        lines = [f"{call}\n\n{working} In {DRAWS:,} calls:", "  expected  found"]
        for place, label in enumerate([*possible, "something else"]):
            if shares[place] or counts[place]:
                lines.append(f"  {shares[place]:>8.0%}  {counts[place] / DRAWS:>5.0%}  {label}")
        for pitfall, mutant in self._mutants.items():
            its = _distinct(self._sample(mutant, case, 200))
            if set(self._tally(seen, its)) == set(self._tally(its, its)):
                raise Wrong("\n".join(lines), pitfall)
        raise Wrong("\n".join(lines))

    def written(self, case: Case) -> str:
        """The call as code to paste. Its numbers and flags share a line."""
        lines: list[str] = []
        scalars: list[str] = []
        for name, value in self._arguments(case).items():
            (scalars if np.isscalar(value) else lines).append(f"{name} = {as_code(value)}")
        call = f"{'result = ' * self.returns}{self.name}({', '.join(self.parameters)})"
        return "\n".join(filter(None, [*lines, "; ".join(scalars), call]))

    @cached_property
    def _mutants(self) -> dict[Pitfall, Callable[..., Any]]:
        source = Path(self.solution.__globals__["__file__"]).read_text(encoding="utf-8")
        mutants = {}
        for pitfall in self.pitfalls:
            names: dict[str, Any] = {}
            exec(pitfall.spoil(source), names)
            mutants[pitfall] = names[self.name]
        return mutants

    def _arguments(self, case: Case, rng: np.random.Generator | None = None) -> dict[str, Any]:
        """Copies, under the names of the solution's parameters."""
        last = [rng or np.random.default_rng(0)] if "rng" in self.parameters else []
        return dict(zip(self.parameters, [*deepcopy(case), *last], strict=True))

    def _effects(
        self, function: Callable[..., Any], case: Case, rng: np.random.Generator | None = None
    ) -> Effects:
        given = self._arguments(case, rng)
        with np.errstate(all="ignore"):
            result = function(*given.values())
        return ({"result": _unpacked(result)} if self.returns else {}) | _listed(given)

    def _sample(self, function: Callable[..., Any], case: Case, draws: int) -> list[Effects]:
        rng = np.random.default_rng(0)
        return [self._effects(function, case, rng) for _ in range(draws)]

    def _tally(self, sample: list[Effects], ways: list[Effects]) -> Counter[int]:
        """Count each under the place of the first way that it matches, or else one past the end."""
        places = {
            repr(each): next((n for n, way in enumerate(ways) if self._same(each, way)), len(ways))
            for each in _distinct(sample)
        }
        return Counter(places[repr(each)] for each in sample)

    def _same(self, found: Any, right: Any) -> bool:
        return next(self._differences(found, right), None) is None

    def _differences(self, found: Any, right: Any, keys: Keys = ()) -> Iterator[Keys]:
        """Where a number differs, or the shape of a list or dict."""
        if (inside := _keys(right)) != _keys(found):
            yield keys
        elif inside is not None:
            for key in sorted(inside):
                yield from self._differences(found[key], right[key], (*keys, key))
        elif not (isinstance(found, Real | np.bool_) and self._near(float(found), float(right))):
            yield keys

    def _near(self, one: float, other: float) -> bool:
        if math.isnan(one):  # as a mutant's may be
            return math.isnan(other)
        if self.within is None:
            return agree(one, other)
        return math.isclose(one, other, abs_tol=self.within)

    def _explain(self, case: Case, found: Effects, right: Effects, working: Working = "") -> str:
        """The call and one difference, from an argument that must not change if there is one."""
        call, arguments = self.written(case), self._arguments(case)
        before = _listed(arguments)
        kept = [name for name in before if before[name] == right[name]]
        keys = min(self._differences(found, right), key=lambda keys: keys[0] not in kept)
        (name, *index), yours, wanted = keys, _at(found, keys), _at(right, keys)
        is_array = isinstance(arguments.get(name), np.ndarray)
        label = name + (str(index) if is_array and index else "".join(f"[{k}]" for k in index))
        notes = [_working_of(index, working)]
        if name == "result":
            _check_shape(yours, wanted, f"{call}\n\n{label}", bool(index))
        elif name in kept:
            is_scratch = self.returns or not is_array  # otherwise, an update went astray
            notes = [f"This call must leave {name} as it was." + " Work on a copy." * is_scratch]
        elif _keys(wanted) is None:
            with suppress(KeyError):  # the entry is new
                if wanted == (old := _at(before, keys)):
                    notes = ["It must stay as it was."]
                elif self._same(yours, old):
                    notes.append("Yours is as it was before the call.")
        rows = f"{label}\n  expected {_shown(right, keys)}\n  found    {_shown(found, keys)}"
        return "\n\n".join([call, rows, "\n".join(filter(None, notes))]).rstrip()


def numbers(rng: np.random.Generator, *shape: int) -> Floats:
    """All different and none round, but short enough to follow by hand."""
    pool = [number / 100 for number in range(-899, 900) if number % 5]
    return np.asarray(rng.choice(pool, shape, replace=False))


def discounted_sum(terms: Sequence[float], gamma: float) -> str:
    """The working of a return, as in "2 + 0.9 x 5 + 0.9**2 x 1"."""
    powers = ["", f"{gamma:g} x ", *(f"{gamma:g}**{k} x " for k in range(2, 9))]
    shown = [f"{power}{term:g}" for power, term in zip(powers, terms, strict=False)]
    return (
        " + ".join(shown + ["..."] * (len(terms) > len(shown))) or "0, since there are no rewards"
    )


def _listed(arguments: dict[str, Any]) -> Effects:
    return {
        name: value.tolist() if isinstance(value, np.ndarray) else value
        for name, value in arguments.items()
        if name != "rng"
    }


def _unpacked(result: Any) -> Any:
    """With lists for iterators, which could be read only once, and numbers for 0-d arrays."""
    if isinstance(result, np.ndarray):
        return result[()]
    if isinstance(result, str | Mapping | set) or not isinstance(result, Collection | Iterator):
        return result
    parts = map(_unpacked, result)
    return tuple(parts) if isinstance(result, tuple) else list(parts)


def _distinct(sample: list[Effects]) -> list[Effects]:
    return list({repr(effects): effects for effects in sample}.values())


def _keys(value: Any) -> set[Any] | range | None:
    if isinstance(value, Mapping):
        return set(value)
    is_row = isinstance(value, list | tuple | np.ndarray) and np.iterable(value)
    return range(len(value)) if is_row else None


def _at(effects: Effects, keys: Keys) -> Any:
    return reduce(getitem, keys, effects)


def _working_of(index: list[int], working: Working) -> str:
    if isinstance(working, str):
        return re.sub(r"(?<=[-+x] )(-[\d.]*\d)", r"(\1)", working)  # 3 - (-2), not 3 - -2
    return _working_of(index[1:], working[index[0]]) if index else ""


def _check_shape(found: Any, right: Any, what: str, is_entry: bool) -> None:
    if found is None and is_entry:  # not for want of a `return`, as real() would suggest
        raise Wrong(f"{what} must not be None.")
    if isinstance(right, dict):
        raise Wrong(f"{what} must be a dict with the keys {sorted(right)}, not {show(found)}.")
    if _keys(right) is None:
        real(found, what)
    else:
        items(found, what, len(right))


def _shown(effects: Effects, keys: Keys) -> str:
    """An entry, and the row that it is in."""
    entry, row = _at(effects, keys), _at(effects, keys[:-1])
    if isinstance(entry, list | tuple):
        return show(entry)
    text = f"{entry:.10g}" if isinstance(entry, float | np.number) else repr(entry)
    return text if isinstance(row, Mapping) or len(row) == 1 else f"{text:<14} in {show(row)}"
