"""Q-tables and policies as dicts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.foreign.labels import Labels, bare
from rlkatas_registry import RlkatasError


def from_mapping(labels: Labels, given: Mapping[Any, Any]) -> Floats:
    """From {state: row}, {state: {action: value}}, {(state, action): value} or {state: action}.

    What is left out of a Q-table is 0, as in the `defaultdict` that most are.
    """
    table = labels.table
    if given and all(isinstance(item, Mapping) for item in given.values()):
        return from_pairs(labels, _flattened(labels, given))
    if _has_pairs_for_keys(labels, given):
        return from_pairs(labels, {_pair(key): value for key, value in given.items()})
    q, policy = np.zeros((table.n_states, table.n_actions)), np.full(table.n_states, np.nan)
    for key, item in given.items():
        if (state := labels.state(key)) is None:
            raise labels.unknown("state", key)
        if np.ndim(item) == 0:
            policy[state] = _action_or_number(labels, item)
        elif np.shape(item) == (table.n_actions,):
            q[state] = item
        else:
            raise RlkatasError(
                f"{labels.source} has {np.size(item)} values for the state {key}, but "
                f"{table.title} has {table.n_actions} actions."
            )
    return q if np.isnan(policy).all() else policy


def from_pairs(labels: Labels, given: Mapping[tuple[Any, Any], Any]) -> Floats:
    """From {(state, action): value}."""
    q = np.zeros((labels.table.n_states, labels.table.n_actions))
    for (where, what), value in given.items():
        if (state := labels.state(where)) is None:
            raise labels.unknown("state", where)
        if (action := labels.action(what)) is None:
            raise labels.unknown("action", what)
        q[state, action] = np.nan if value is None else value
    return q


def _flattened(labels: Labels, given: Mapping[Any, Any]) -> dict[tuple[Any, Any], Any]:
    pairs = {(outer, inner): q for outer, row in given.items() for inner, q in row.items()}
    is_like_the_grid = sorted(labels.grid) == sorted([len(given), len(pairs) / len(given)])
    if is_like_the_grid and all(_is_an_action(labels, item) for item in pairs.values()):
        raise RlkatasError(
            f"{labels.source} seems to be a policy in the grid's shape, but a dict does not say "
            "which way round it is. Save it as a list of rows, or as CSV."
        )
    is_by_action = len(given) == labels.table.n_actions and any(
        labels.action(inner) is None for _, inner in pairs
    )
    return {pair[::-1]: q for pair, q in pairs.items()} if is_by_action else pairs  # as in pandas


def _has_pairs_for_keys(labels: Labels, given: Mapping[Any, Any]) -> bool:
    """On a grid, (1, 2) may be a cell. It is one if every key is, and every value is an action."""
    if any(np.ndim(item) or "," not in bare(key) for key, item in given.items()):
        return False
    return any(
        labels.state(key) is None or not _is_an_action(labels, item) for key, item in given.items()
    )


def _is_an_action(labels: Labels, item: Any) -> bool:
    """Or one of the markers for a state in which nobody acts."""
    return item in (None, -1) or labels.action(item) is not None


def _pair(key: Any) -> tuple[Any, Any]:
    if isinstance(key, tuple) and len(key) == 2:
        return key
    state, _, action = bare(key).rpartition(",")
    return state, action


def _action_or_number(labels: Labels, item: Any) -> float:
    if not isinstance(item, str):
        return np.nan if item is None else float(item)
    if (action := labels.action(item)) is None:
        raise labels.unknown("action", item)
    return action
