"""Run a loop in plain Python, on the stand-ins for numpy that Python uses fastest."""

from collections.abc import Callable, Iterator
from itertools import chain
from operator import length_hint
from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas.engines.program import Program

LARGEST_LIST = 5_000_000  # a list takes four times the memory of an array
ITEMS_PER_STEP = 8  # lists are made once the steps taken without them have cost as much


class Interpreted:
    """Indexing a numpy array makes a slow numpy scalar. Memoryviews and lists do not.

    The loop's own arguments always get such stand-ins. The plugin gets them only if its `program`
    is given, which must be proven to be scalar code.
    """

    def __init__(self, loop: Callable[..., int], plugin: object, program: Program | None) -> None:
        self._loop, self._plugin, self._program = loop, plugin, program
        self._lists: dict[int, tuple[Any, list[Any]]] = {}  # by the id of the array
        self._draws: dict[Generator, _Draws] = {}
        self._done = 0

    def __call__(self, *arguments: Any) -> int:
        stand_ins = map(self._stand_in, arguments)
        if not (program := self._program):
            return self._loop(self._plugin, *stand_ins)
        # The loop runs on twins, so that nothing else ever sees a stand-in.
        twins = [object.__new__(type(part.owner)) for part in program.parts]
        for part, twin in zip(program.parts, twins, strict=True):
            for name in part.fields:
                object.__setattr__(twin, name, self._stand_in(getattr(part.owner, name)))
            for name, number in part.helpers.items():
                object.__setattr__(twin, name, twins[number])
        try:
            done = self._loop(twins[0], *stand_ins)
        finally:
            for part, twin in zip(program.parts, twins, strict=True):
                for name in program.assigned & part.fields.keys():
                    if isinstance(value := getattr(twin, name), int | float | np.generic):
                        object.__setattr__(part.owner, name, value)
        self._done += done
        return done

    def release(self) -> None:
        """Leave the arrays and generators as they would be had the loop used them all along."""
        for array, rows in self._lists.values():
            array[...] = rows
        for draws in self._draws.values():
            draws.put_back_unused()
        self._lists.clear()
        self._draws.clear()

    def _stand_in(self, value: Any) -> Any:
        if isinstance(value, Generator):
            return self._draws.get(value) or self._draws.setdefault(value, _Draws(value))
        if hasattr(value, "_make"):  # a named group of arguments
            return value._make(map(self._stand_in, value))
        if not isinstance(value, np.ndarray):
            return value
        if value.ndim == 1:
            return value.data
        is_worth_it = 0 < value.size < min(LARGEST_LIST, ITEMS_PER_STEP * self._done)
        if is_worth_it and id(value) not in self._lists and self._can_be_copied(value):
            self._lists[id(value)] = value, value.tolist()
        return self._lists[id(value)][1] if id(value) in self._lists else value

    def _can_be_copied(self, array: Any) -> bool:
        """A list would not round to whole numbers, or show writes made through another view."""
        held = self._program.values() if self._program else ()
        others = (other for other in held if isinstance(other, np.ndarray) and other is not array)
        is_shared = any(np.may_share_memory(array, other) for other in others)
        return array.dtype == float and array.flags.writeable and not is_shared


class _Draws:
    """Gives the numbers that `rng.random()` would, but draws them a block at a time."""

    def __init__(self, rng: Generator) -> None:
        self._rng, self._before = rng, rng.bit_generator.state
        self._size = 0
        self._unused: Iterator[float] = iter(())
        self.random = chain.from_iterable(iter(self._next_block, None)).__next__

    def put_back_unused(self) -> None:
        self._rng.bit_generator.state = self._before
        self._rng.random(self._size - length_hint(self._unused))

    def _next_block(self) -> Iterator[float]:
        self._before, self._size = self._rng.bit_generator.state, min(4 * self._size + 64, 4096)
        block: list[float] = self._rng.random(self._size).tolist()
        self._unused = iter(block)
        return self._unused
