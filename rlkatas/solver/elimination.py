"""Solve v = reward + P v by removing states (Grassmann, Taksar and Heyman, 1985).

Gaussian elimination loses a tiny chance of ending when it computes 1 - P[s, s]. Here that figure is
a sum of the ways out of s. No probability is ever subtracted, so the values keep their digits
however long the episodes are.
"""

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas_registry import RlkatasError

FEW_STATES = 24
MOST_EDGES = 60_000_000  # removing a state joins its neighbours, so edges can multiply


class IllConditionedError(RlkatasError):
    """The values cannot be found to the promised accuracy."""


def eliminate(tail: Ints, head: Ints, weight: Floats, ending: Floats, reward: Floats) -> Floats:
    """Each state's value. P[tail, head] = weight, and `ending` is what each row lacks of 1."""
    with np.errstate(all="ignore"):  # a value beyond the range of floats is not finite
        return _sparse(tail.astype(np.int64), head.astype(np.int64), weight, ending, reward)


def _sparse(tail: Ints, head: Ints, weight: Floats, ending: Floats, reward: Floats) -> Floats:
    """Remove many states at once, no two of them neighbours, until the rest are dense."""
    rounds = []
    while (n := len(reward)) > FEW_STATES and 10 * len(tail) < n * n:
        moves = tail != head
        pairs, merged = np.unique(tail[moves] * n + head[moves], return_inverse=True)
        tail, head = np.divmod(pairs, n)
        weight = np.asarray(np.bincount(merged, weight[moves]), float)
        leaving = ending + np.bincount(tail, weight, n)
        weight, ending, reward = weight / leaving[tail], ending / leaving, reward / leaving

        degree = np.bincount(tail, minlength=n)
        removed = _cheapest_apart(degree * np.bincount(head, minlength=n), tail, head)
        out, into = removed[tail], np.flatnonzero(removed[head])
        rounds.append((removed, reward, tail[out], head[out], weight[out]))

        via = head[into]
        ending = ending + np.bincount(tail[into], weight[into] * ending[via], n)
        reward = reward + np.bincount(tail[into], weight[into] * reward[via], n)
        if len(tail) + degree[via].sum() > MOST_EDGES:
            raise IllConditionedError(
                "Episodes last so long that iterating cannot find the values accurately, and the "
                "table is too large to solve directly. Use a lower --gamma."
            )
        first = np.repeat(into, degree[via])  # each edge in, joined to each edge out
        second = np.repeat(degree.cumsum()[via] - degree[via].cumsum(), degree[via])
        second += np.arange(len(first))
        kept, renumbered = ~(out | removed[head]), (~removed).cumsum() - 1
        tail = renumbered[np.append(tail[kept], tail[first])]
        head = renumbered[np.append(head[kept], head[second])]
        weight = np.append(weight[kept], weight[first] * weight[second])
        ending, reward = ending[~removed], reward[~removed]

    matrix = np.bincount(tail * n + head, weight, n * n).reshape(n, n)
    values = _dense(np.column_stack([matrix, ending, reward]))[:, 0] if n else reward
    for removed, reward, tail, head, weight in reversed(rounds):
        known, values = values, reward.copy()
        values[~removed] = known
        values += np.bincount(tail, weight * values[head], len(values))
    return values


def _cheapest_apart(cost: Ints, tail: Ints, head: Ints) -> Flags:
    """The states whose removal adds few edges, and fewer than any neighbour's."""
    order = cost + np.arange(len(cost)) * 0.6180339887498949 % 1  # which spreads out the ties
    chosen: Flags = cost <= 2 * np.partition(cost, len(cost) // 2)[len(cost) // 2]
    chosen[np.where(order[tail] > order[head], tail, head)] = False
    return chosen


def _dense(system: Floats) -> Floats:
    """Solve [P | ending | rewards], with a column of values for each column of rewards."""
    n = len(system)
    if n == 1:
        return np.asarray(system[:, 2:] / system[0, 1])
    half, rest = n // 2, n - n // 2
    top, bottom = system[:half], system[half:]
    leaving = top[:, half : n + 1].sum(axis=1, keepdims=True)
    # Where the first half's states lead, and what they collect until then.
    beyond = _dense(np.concatenate([top[:, :half], leaving, top[:, half:]], axis=1))
    values = _dense(bottom[:, half:] + bottom[:, :half] @ beyond)
    return np.concatenate([beyond[:, rest + 1 :] + beyond[:, :rest] @ values, values])
