"""Run a loop in plain Python, on the stand-ins for numpy that Python uses fastest."""

from collections.abc import Callable, Iterator
from itertools import chain
from operator import length_hint
from typing import Any

import numpy as np
from numpy.random import Generator

LARGEST_LIST = 5_000_000  # a list takes four times the memory of an array
ITEMS_PER_STEP = 8  # lists are made once the steps taken without them have cost as much


class Interpreted:
    """Indexing a numpy array makes a slow numpy scalar. Memoryviews and lists do not."""

    def __init__(self, loop: Callable[..., int], plugin: object) -> None:
        self._loop, self._plugin = loop, plugin
        self._lists: dict[int, tuple[Any, list[Any]]] = {}  # by the id of the array
        self._draws: dict[Generator, _Draws] = {}
        self._done = 0

    def __call__(self, *arguments: Any) -> int:
        stand_ins = map(self._stand_in, arguments)
        if not vars(type(self._plugin)).get("runs_on_lists"):
            return self._loop(self._plugin, *stand_ins)
        # The loop runs on a twin, since Python is slower on an object once vars() has seen it.
        twin = object.__new__(type(self._plugin))
        given = {name: self._stand_in(own) for name, own in vars(self._plugin).items()}
        for name, value in given.items():
            setattr(twin, name, value)
        try:
            done = self._loop(twin, *stand_ins)
        finally:
            changes = {k: v for k, v in vars(twin).items() if k not in given or v is not given[k]}
            vars(self._plugin).update(changes)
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
        if not isinstance(value, np.ndarray):
            return value
        if value.ndim == 1:
            return value.data
        is_worth_it = 0 < value.size < min(LARGEST_LIST, ITEMS_PER_STEP * self._done)
        if is_worth_it and value.flags.writeable and id(value) not in self._lists:
            self._lists[id(value)] = value, value.tolist()
        return self._lists[id(value)][1] if id(value) in self._lists else value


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
