"""An agent's attributes as arrays and JSON, and back again."""

from collections import Counter, OrderedDict, defaultdict, deque
from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas.runner.trainee import Trainee
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, Task

PLAIN = (bool, int, float, str, type(None))
COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
REFILLED = (defaultdict, Counter, OrderedDict, deque)  # the constructor remakes these, empty


def take_apart(trainee: Trainee) -> tuple[dict[str, Any], dict[str, Any], list[str]]:
    """What the agent has learned: its arrays, its other data, and the names of what is neither."""
    arrays: dict[str, Any] = {}
    data: dict[str, Any] = {}
    unsaved = []
    for name, value in vars(trainee.agent).items():
        as_built = name in trainee.as_built and value is trainee.as_built[name]
        if as_built and (callable(value) or isinstance(value, (*PLAIN, Task, Table))):
            continue  # a setting, which the constructor will make again
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            arrays[name] = value
        elif isinstance(value, Generator) and as_built:
            if value is not trainee.agent_rng:
                data[name] = value.bit_generator.state
        else:
            if isinstance(value, REFILLED) and as_built:
                value = list(value) if isinstance(value, deque) else dict(value)
            try:
                data[name] = _encode(value)
            except (TypeError, RecursionError):
                unsaved.append(name)
    return arrays, data, unsaved


def put_back(agent: Agent, arrays: dict[str, Any], data: dict[str, Any]) -> None:
    """Give a newly built agent what `take_apart` took."""
    for name, array in arrays.items():
        fresh = vars(agent).get(name)
        if not isinstance(fresh, np.ndarray):
            vars(agent)[name] = array
        elif fresh.shape == array.shape and fresh.dtype == array.dtype and fresh.flags.writeable:
            fresh[...] = array
        elif array.size:  # an empty one is unused under the settings that it was saved with
            vars(agent)[name] = array
    for name, encoded in data.items():
        fresh = vars(agent).get(name)
        if isinstance(fresh, Generator):
            fresh.bit_generator.state = encoded
        elif isinstance(fresh, REFILLED):
            fresh.clear()
            (fresh.extend if isinstance(fresh, deque) else fresh.update)(_decode(encoded))
        else:
            vars(agent)[name] = _decode(encoded)


def _encode(value: Any) -> Any:
    if type(value) in PLAIN:
        return value
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return ["array", value.tolist(), value.dtype.str]
    if type(value) is dict:
        return ["dict", [[_encode(key), _encode(item)] for key, item in value.items()]]
    if type(value) in COLLECTIONS.values():
        return [type(value).__name__, [_encode(item) for item in value]]
    raise TypeError


def _decode(encoded: Any) -> Any:
    match encoded:
        case ["array", items, dtype]:
            return np.array(items, dtype)[()]
        case ["dict", pairs]:
            return {_decode(key): _decode(item) for key, item in pairs}
        case [kind, items]:
            return COLLECTIONS[kind](map(_decode, items))
    return encoded
