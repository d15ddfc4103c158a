"""An agent's attributes as arrays and JSON, and back again.

They go back into a newly built agent, in place wherever its constructor made the same thing. That
keeps what JSON cannot hold, such as a defaultdict's function.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas.engines.program import is_helper
from rlkatas.runner.seeded_agent import SeededAgent
from rlkatas.saving.declared import places
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, Task

PLAIN = (bool, int, float, str, type(None))
FIXED = {kind.__name__: kind for kind in (tuple, frozenset)}
CHANGEABLE = {k.__name__: k for k in (list, set, deque, dict, defaultdict, Counter, OrderedDict)}
FACTORIES = {kind.__name__: kind for kind in (int, float, list, dict, set)}


def take_apart(seeded: SeededAgent) -> tuple[dict[str, Any], dict[str, Any], list[str]]:
    """What the agent has learned: its arrays, its other data, and the names of what is neither."""
    packer, data, unsaved = _Packer(seeded), {}, []
    for name, (owner, attribute) in places(seeded.agent).items():
        value, built = (
            getattr(owner, attribute, ...),
            seeded.as_built.get(id(owner), {}).get(attribute, ...),
        )
        if value is not ... and not packer.is_setting(value, built):
            try:
                data[name] = packer.pack_attribute(value, built, name)
            except (TypeError, RecursionError):
                unsaved.append(name)
    return packer.arrays, data, unsaved


def put_back(
    agent: Agent, arrays: dict[str, Any], data: dict[str, Any], longer_too: bool = False
) -> None:
    """Give a new agent what `take_apart` took. With `longer_too`, its arrays may have grown."""
    unpacker, known = _Unpacker(arrays, longer_too), places(agent, also=tuple(data))
    for name, packed in data.items():
        owner, attribute = known.get(name, (SimpleNamespace(), name))  # no longer declared
        vars(owner)[attribute] = unpacker.unpack(packed, getattr(owner, attribute, None))


class _Packer:
    """Something that is met twice is packed once, so that it is one thing again afterwards."""

    def __init__(self, seeded: SeededAgent | None = None) -> None:
        self.arrays: dict[str, Any] = {}
        self._numbers: dict[int, int] = {}
        self._as_built = seeded.as_built if seeded else {}
        self._given = (seeded.agent, seeded.agent_rng) if seeded else ()

    def is_setting(self, value: Any, built: Any) -> bool:
        """Whether the constructor will make it again, just as it is."""
        is_fixed = isinstance(value, (*PLAIN, Task, Table)) or (
            callable(value) and not is_helper(value)
        )
        return value is built and (is_fixed or any(value is given for given in self._given))

    def pack_attribute(self, value: Any, built: Any, name: str | None) -> Any:
        packed = self.pack(value, value is built, name)
        return ["changed", packed, built] if type(built) in PLAIN else packed

    def pack(self, value: Any, is_remade: bool = False, name: str | None = None) -> Any:
        kind = type(value).__name__
        if type(value) in PLAIN:
            return value
        if isinstance(value, np.generic) and value.dtype.kind in "biuf":
            return ["number", value.item(), value.dtype.str]
        if type(value) in FIXED.values():
            return [kind, [self.pack(item, is_remade) for item in value]]
        if id(value) in self._numbers:
            return ["again", self._numbers[id(value)]]
        self._numbers[id(value)] = len(self._numbers)
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            return self._pack_array(value, is_remade, name)
        if isinstance(value, Generator) and is_remade:
            return ["generator", value.bit_generator.state]
        if is_remade and id(value) in self._as_built:
            return ["helper", self._pack_helper(value, name)]
        if type(value) not in CHANGEABLE.values():
            raise TypeError
        if not isinstance(value, dict):
            items = [self.pack(item, is_remade) for item in value]
            return [kind, items, getattr(value, "maxlen", None)]
        factory = getattr(value, "default_factory", None)
        if factory and factory not in FACTORIES.values() and not is_remade:
            raise TypeError
        pairs = [[self.pack(key), self.pack(item, is_remade)] for key, item in value.items()]
        return [kind, pairs, getattr(factory, "__name__", None)]

    def _pack_helper(self, helper: Any, name: str | None) -> dict[str, Any]:
        built = self._as_built[id(helper)]
        return {
            key: self.pack_attribute(value, built.get(key, ...), name and f"{name}.{key}")
            for key, value in vars(helper).items()
            if not self.is_setting(value, built.get(key, ...))
        }

    def _pack_array(self, array: Any, is_remade: bool, name: str | None) -> Any:
        is_a_view = array.base is not None and (
            id(array.base) in self._numbers
            or any(np.may_share_memory(array, other) for other in self.arrays.values())
        )
        if is_a_view and not (is_remade and name):
            raise TypeError  # it would come back as a copy, and writes to it would be lost
        if name:
            self.arrays[name] = array
        return ["stored", name] if name else ["array", array.tolist(), array.dtype.str]


class _Unpacker:
    def __init__(self, arrays: dict[str, Any], longer_too: bool = False) -> None:
        self._arrays, self._longer_too = arrays, longer_too
        self._made: list[Any] = []
        self._ids: set[int] = set()

    def unpack(self, packed: Any, fresh: Any = None) -> Any:
        """`fresh` is what the new agent has in this place."""
        fresh = None if id(fresh) in self._ids else fresh
        match packed:
            case ["changed", now, built]:
                value = self.unpack(now)
                return value if fresh == built else fresh  # else a new parameter has set it
            case ["again", number]:
                return self._made[number]
            case ["number", value, dtype]:
                return np.array(value, dtype)[()]
            case ["stored", name]:
                return self._array(self._arrays[name], fresh)
            case ["array", items, dtype]:
                return self._array(np.array(items, dtype), fresh)
            case ["generator", state]:
                fresh.bit_generator.state = state
                return self._keep(fresh)
            case ["helper", attributes]:
                self._keep(fresh)
                for key, item in attributes.items():
                    vars(fresh)[key] = self.unpack(item, vars(fresh).get(key))
                return fresh
            case [kind, items]:
                return FIXED[kind](self._items(items, fresh))
            case [kind, items, detail]:
                return self._container(CHANGEABLE[kind], items, detail, fresh)
        return packed

    def _keep(self, thing: Any) -> Any:
        self._made.append(thing)
        self._ids.add(id(thing))
        return thing

    def _array(self, array: Any, fresh: Any) -> Any:
        if isinstance(fresh, np.ndarray) and fresh.flags.writeable:
            if fresh.shape == array.shape and np.can_cast(array.dtype, fresh.dtype):
                fresh[...] = array
                return self._keep(fresh)
            if self._longer_too and fresh.ndim == array.ndim == 1 and len(fresh) > len(array):
                fresh[: len(array)] = array
                return self._keep(fresh)
            if not array.size:  # it was unused under the settings that it was saved with
                return self._keep(fresh)
        return self._keep(array)

    def _items(self, items: list[Any], fresh: Any) -> list[Any]:
        places = dict(enumerate(fresh)) if isinstance(fresh, list | tuple) else {}
        return [self.unpack(item, places.get(place)) for place, item in enumerate(items)]

    def _container(self, kind: Any, items: list[Any], detail: Any, fresh: Any) -> Any:
        if type(fresh) is not kind:
            fresh = deque(maxlen=detail) if kind is deque else kind()
            if kind is defaultdict and detail:
                fresh.default_factory = FACTORIES[detail]
        self._keep(fresh)
        contents: Any = {}
        if isinstance(fresh, dict):
            for packed_key, item in items:
                key = self.unpack(packed_key)
                is_nested = (
                    kind is defaultdict and isinstance(item, list) and item[0] == "defaultdict"
                )
                contents[key] = self.unpack(item, fresh[key] if is_nested else fresh.get(key))
        else:
            contents = self._items(items, fresh)
        fresh.clear()
        (fresh.extend if kind in (list, deque) else fresh.update)(contents)
        return fresh
