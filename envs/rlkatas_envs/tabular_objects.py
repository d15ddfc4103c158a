"""Gymnasium's `P` dict, and pymdptoolbox's arrays `(P, R)`, as environments."""

from collections.abc import Mapping
from numbers import Integral
from types import SimpleNamespace
from typing import Any

import numpy as np

from rlkatas import Environment, Outcome, RlkatasError
from rlkatas_envs.tabular import tabular

MOST_TRANSITIONS = 5_000_000


def from_dict(given: Mapping[Any, Any]) -> type[Environment]:
    """`P[state][action]` lists (probability, next_state, reward, terminated)."""
    rows: dict[Any, dict[Any, list[Outcome]]] = {}
    for state, by_action in given.items():
        action = None
        try:
            for action, row in (
                by_action.items() if isinstance(by_action, Mapping) else enumerate(by_action)
            ):
                outcomes = [
                    Outcome(float(p), _plain(s), float(r), _flag(end)) for p, s, r, end in row
                ]
                rows.setdefault(_plain(state), {}).update(
                    {_plain(action): outcomes} if outcomes else {}
                )
        except (TypeError, ValueError) as error:
            raise RlkatasError(
                f"P[{state!r}][{action!r}] must be a list of (probability, next_state, reward, "
                f"terminated): {error}."
            ) from error
    return with_numbered_actions("P", rows)


def with_numbered_actions(
    name: str, rows: dict[Any, dict[Any, list[Outcome]]], **more: Any
) -> type[Environment]:
    """Actions that are numbers keep them. Names are numbered as they are met."""
    actions = list(dict.fromkeys(action for row in rows.values() for action in row))
    if all(type(action) is int and 0 <= action < len(actions) + 1000 for action in actions):
        actions = list(range(max(actions, default=0) + 1))
    numbers = {action: number for number, action in enumerate(actions)}
    numbered = {s: {numbers[a]: outcomes for a, outcomes in row.items()} for s, row in rows.items()}
    return tabular(name, numbered, list(map(str, actions)), **more)


def from_arrays(transitions: Any, rewards: Any) -> type[Environment]:
    """P is actions x states x states. R is that too, or states x actions, or one for each state.

    A state that every action keeps, for no reward, is terminal.
    """
    try:
        if _are_sparse(rewards):
            rewards = [r.tocsr() for r in rewards]
        else:
            rewards = np.asarray(rewards.toarray() if _is_sparse(rewards) else rewards, float)
        if not _are_sparse(transitions):
            if (transitions := np.asarray(transitions, float)).ndim != 3:
                raise ValueError(f"P has shape {transitions.shape}")
            if transitions.shape[0] == transitions.shape[2] != transitions.shape[1]:
                transitions = transitions.swapaxes(0, 1)  # states x actions x states
                rewards = rewards.swapaxes(0, 1) if np.ndim(rewards) == 3 else rewards
        matrices = [_entries(matrix) for matrix in transitions]
        n = matrices[0].shape[0]
        if any(matrix.shape != (n, n) for matrix in matrices):
            raise ValueError(f"P has the shapes {[matrix.shape for matrix in matrices][:4]}")
        paid = [
            _rewards_of(rewards, action, matrix, len(matrices))
            for action, matrix in enumerate(matrices)
        ]
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        raise RlkatasError(
            "In (P, R), P must be actions x states x states, and R the same, states x actions, or "
            f"one for each state: {error}."
        ) from error
    if sum(len(matrix.data) for matrix in matrices) > MOST_TRANSITIONS:
        raise RlkatasError(f"(P, R) is too large: the limit is {MOST_TRANSITIONS:,} transitions.")
    is_terminal = np.ones(n, bool)
    for matrix, reward in zip(matrices, paid, strict=True):
        is_terminal[
            matrix.row[(matrix.data > 0) & ((matrix.row != matrix.col) | (reward != 0))]
        ] = False
    rows: dict[int, dict[int, list[Outcome]]] = {
        s: {a: [] for a in range(len(matrices))} for s in range(n)
    }
    for action, (matrix, reward) in enumerate(zip(matrices, paid, strict=True)):
        columns = (matrix.row, matrix.data, matrix.col, reward, is_terminal[matrix.col])
        for state, *outcome in zip(*(column.tolist() for column in columns), strict=True):
            rows[state][action].append(Outcome(*outcome))
    return tabular("(P, R)", rows, list(map(str, range(len(matrices)))))


def _is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocoo")  # asked without importing scipy, which a browser lacks


def _are_sparse(matrices: Any) -> bool:
    return not _is_sparse(matrices) and any(map(_is_sparse, matrices[:1]))


def _entries(matrix: Any) -> Any:
    """Its `shape`, and the `row`, `col` and `data` of each entry, as in scipy's COO format."""
    if _is_sparse(matrix):
        return matrix.tocoo()
    row, col = (matrix := np.asarray(matrix, float)).nonzero()
    return SimpleNamespace(shape=matrix.shape, row=row, col=col, data=matrix[row, col])


def _rewards_of(rewards: Any, action: int, matrix: Any, n_actions: int) -> Any:
    """One for each of the matrix's entries."""
    n = matrix.shape[0]
    shape = (len(rewards), *rewards[0].shape) if isinstance(rewards, list) else rewards.shape
    if shape == (n_actions, n, n):
        return np.asarray(rewards[action][matrix.row, matrix.col], float).ravel()
    if shape in ((n,), (n, n_actions)):
        return rewards[matrix.row] if len(shape) == 1 else rewards[matrix.row, action]
    raise ValueError(f"R has shape {shape}, for {n_actions} actions and {n} states")


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, Integral) else value


def _flag(value: Any) -> bool:
    if value not in (False, True):
        raise ValueError(f"terminated is {value!r}")
    return bool(value)
