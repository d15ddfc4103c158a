"""Fit an array to a table's states, or say what would fit."""

from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from rlkatas.base.wording import settings
from rlkatas.foreign.labels import grid_shape
from rlkatas.solver import graph
from rlkatas.tables.table import Table
from rlkatas_registry import Parameter, RlkatasError, parameters_of


def fitted(table: Table, array: NDArray[Any], source: str) -> NDArray[Any]:
    """A row or an action for each state. States in which nobody acts may hold any marker."""
    shape = table.n_states, table.n_actions
    if array.shape not in (shape, shape[:1]):
        array = _by_state(table, array, source)
    is_marked = (
        np.isnan(array).any(axis=1) if array.ndim == 2 else ~np.isin(array, range(table.n_actions))
    )
    if is_marked.any():
        array, unused = array.copy(), is_marked & ~graph.reachable(table)
        array[unused] = 1 / table.n_actions if array.ndim == 2 else 0
    if array.ndim == 1 and (gaps := np.flatnonzero(np.isnan(array))).size:
        raise RlkatasError(f"{source} has no action for {table.describe(gaps[0])}.")
    if array.ndim == 1 and array.dtype.kind == "f" and (array % 1 > 0).any():
        raise RlkatasError(
            f"{source} has one fraction for each state, so it seems to hold state values. Give the "
            f"action values, {shape}, or an action for each state."
        )
    return array


def _by_state(table: Table, array: NDArray[Any], source: str) -> NDArray[Any]:
    n_states, n_actions, grid = table.n_states, table.n_actions, grid_shape(table)
    if array.shape in (grid, (n_states, 1), (1, n_states)):
        return array.reshape(n_states)
    if grid and array.shape == (*grid, n_actions):
        return array.reshape(n_states, n_actions)
    states = table.states
    if isinstance(states[0], tuple) and all(
        isinstance(part, int) and part >= 0 for s in states for part in s
    ):
        parts = np.array(states, int).T
        grid = tuple((parts.max(axis=1) + 1).tolist())
        if (
            array.shape[len(grid) :] in ((), (n_actions,))
            and array.ndim >= len(grid)
            and all(np.less_equal(grid, array.shape[: len(grid)]))
            and array.shape[0] != n_states
        ):
            return np.asarray(array[tuple(parts)])
    fits = f"{(n_states, n_actions)} for states x actions, or {(n_states,)} for an action per state"
    fits += f"; or {(*grid, n_actions)} or {grid}, by the parts of a state" if grid else ""
    is_turned = array.shape in ((n_actions, n_states), grid and grid[::-1])
    hint = " Transpose it." if is_turned else _other_parameters(table, array.shape)
    raise RlkatasError(f"{source} has shape {array.shape}, but {table.title} needs {fits}.{hint}")


def _other_parameters(table: Table, shape: tuple[int, ...]) -> str:
    """A parameter of the environment under which an array of this shape would fit."""
    sizes = {
        int(np.prod(shape[:-1])) if shape[-1:] == (table.n_actions,) else 0,
        int(np.prod(shape)),
    }
    if table.env is None or not isinstance(table.states, range):
        return ""
    for name, parameter in parameters_of(type(table.env)).items():
        for value in _some_values(parameter):
            with suppress(Exception):  # this is only a hint
                if type(table.env)(**table.params | {name: value}).n_states in sizes - {
                    table.n_states
                }:
                    return f" It would fit with -e {settings({name: value})}."
    return ""


def _some_values(parameter: Parameter) -> list[object]:
    choices = [
        value for kind in parameter.kinds if get_origin(kind) is Literal for value in get_args(kind)
    ]
    counts = range(1, 21) if parameter.kinds == (int,) else ()
    return [
        *choices,
        *(count for count in counts if not parameter.range or count in parameter.range),
    ]
