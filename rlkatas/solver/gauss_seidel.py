"""Compiled sweeps that use each new value at once, with the states ordered outward from the goal.

News of a reward then crosses the whole table in one sweep, and neighbours lie together in memory.
A step that stays where it is gets solved for, and not iterated.
"""

from typing import Any

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.engines.kernels import compiled
from rlkatas.solver import graph
from rlkatas.tables.table import Table


class GaussSeidel:
    """Values and policies are in the sweeps' own order: item i is that of the state `order[i]`."""

    def __init__(self, table: Table, gamma: float, rewards: Floats) -> None:
        self.order, self._n_actions = graph.outward_order(table), table.n_actions
        columns = table.indptr, table.weight, table.next_state, table.terminated
        starts, targets, weights, paid, self.stretch = _renumber(
            *columns, rewards, self.order, gamma
        )
        self._rows = self._chain = starts, targets, weights, paid

    def improve(self, values: Floats, policy: Ints, tie: float) -> int:
        """One optimality backup of each state, in place. It gives how many actions changed."""
        return _improve(*self._rows, values, policy, tie)

    def follow(self, policy: Ints) -> None:
        """Make `sweep` evaluate this policy."""
        self._chain = _select(*self._rows, policy)

    def sweep(self, values: Floats, times: int = 1, rewards: Floats | None = None) -> None:
        """Expectation backups in place, with the policy's rewards unless others are given."""
        _sweep(*self._chain[:3], self._chain[3] if rewards is None else rewards, values, times)


@compiled
def _renumber(
    indptr: Ints, weight: Floats, next_state: Ints, terminated: Flags, rewards: Floats,
    order: Ints, gamma: float,
) -> Any:  # fmt: skip
    n, n_actions = len(order), len(rewards) // len(order)
    place = np.empty(n, np.uint32)
    for position in range(n):
        place[order[position]] = position
    starts, columns = np.zeros(len(indptr), np.uint32), np.empty(len(weight) + 1, np.uint32)
    weights, paid, stretch = (
        np.empty(len(weight) + 1),
        np.empty(len(rewards)),
        np.empty(len(rewards)),
    )
    size = np.uint32(0)
    for position in range(n):
        state = order[position]
        for action in range(n_actions):
            row, new_row, leaves = state * n_actions + action, position * n_actions + action, 0.0
            for entry in range(np.uint32(indptr[row]), np.uint32(indptr[row + 1])):
                moves = next_state[entry] != state
                leaves += weight[entry] * (moves | terminated[entry])
                columns[size], weights[size] = place[np.uint32(next_state[entry])], weight[entry]
                size = np.uint32(size + (moves & ~terminated[entry]))
            stretch[new_row] = factor = 1 / (1 - gamma + gamma * leaves)  # the steps that it takes
            paid[new_row] = rewards[row] * factor if rewards[row] else 0.0
            for entry in range(starts[new_row], size):
                weights[entry] *= gamma * factor
            starts[new_row + 1] = size
    return starts, columns, weights, paid, stretch


@compiled
def _improve(
    starts: Ints, columns: Ints, weights: Floats, rewards: Floats, values_out: Floats,
    policy_out: Ints, tie: float,
) -> int:  # fmt: skip
    n_actions, changed = np.uint64(len(rewards) // len(values_out)), 0
    for state in range(np.uint64(len(values_out))):
        best, best_action, current = -np.inf, np.int64(0), 0.0
        for action in range(n_actions):
            row = state * n_actions + action
            q = rewards[row]
            for entry in range(starts[row], starts[row + np.uint64(1)]):
                q += weights[entry] * values_out[columns[entry]]
            current = q if action == np.uint64(policy_out[state]) else current
            best_action, best = (
                np.int64(action) if q > best else best_action,
                q if q > best else best,
            )
        values_out[state] = current
        if best - current > tie * abs(best):
            values_out[state], policy_out[state], changed = best, best_action, changed + 1
    return changed


@compiled
def _select(starts: Ints, columns: Ints, weights: Floats, rewards: Floats, policy: Ints) -> Any:
    n, n_actions = len(policy), len(rewards) // len(policy)
    own_starts, own_rewards = np.zeros(n + 1, np.uint32), np.empty(n)
    for state in range(n):
        row = state * n_actions + policy[state]
        own_starts[state + 1] = own_starts[state] + (starts[row + 1] - starts[row])
        own_rewards[state] = rewards[row]
    own_columns, own_weights = np.empty(own_starts[n], np.uint32), np.empty(own_starts[n])
    for state in range(n):
        source = np.uint64(starts[state * n_actions + policy[state]])
        for entry in range(own_starts[state], own_starts[state + 1]):
            own_columns[entry], own_weights[entry] = columns[source], weights[source]
            source += np.uint64(1)
    return own_starts, own_columns, own_weights, own_rewards


@compiled
def _sweep(
    starts: Ints, columns: Ints, weights: Floats, rewards: Floats, values_out: Floats, times: int
) -> None:
    for _ in range(times):
        for state in range(np.uint64(len(values_out))):
            value = rewards[state]
            for entry in range(starts[state], starts[state + np.uint64(1)]):
                value += weights[entry] * values_out[columns[entry]]
            values_out[state] = value
