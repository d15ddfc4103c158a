"""Solve v = reward + P v by removing states (Grassmann, Taksar and Heyman, 1985).

Gaussian elimination loses a tiny chance of ending when it computes 1 - P[s, s]. Here that figure is
a sum of the ways out of s. No probability is ever subtracted, so the values keep their digits
however long the episodes are.
"""

import math

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.base.progress import report
from rlkatas.solver.sizes import has_scipy
from rlkatas.tables.table import Table

FEW_STATES = 24
MOST_EDGES = 40_000_000  # removing a state joins its neighbours, so edges can multiply
MOST_DENSE = 5_000  # states
SWEEPS_PER_ROUND = 40  # what a round costs for each edge, beside a sweep


def eliminate(chain: Table, gamma: float, effort: float = math.inf) -> Floats | None:
    """Each state's value, or None if that takes more memory, or longer than `effort` sweeps."""
    goes_on = ~chain.terminated
    ending = 1 - gamma + gamma * chain.by_row(np.add, chain.weight * chain.terminated)
    tail, head = chain.state[goes_on].astype(np.intp), chain.next_state[goes_on].astype(np.intp)
    work = effort * chain.n_transitions / SWEEPS_PER_ROUND
    with np.errstate(all="ignore"):  # a value beyond the range of floats is not finite
        return _sparse(
            tail, head, gamma * chain.weight[goes_on], ending, chain.expected_reward, work
        )


def _sparse(
    tail: Ints, head: Ints, weight: Floats, ending: Floats, reward: Floats, work: float
) -> Floats | None:
    """Remove many states at once, no two of them neighbours, until the rest are dense.

    P[tail, head] = weight, and `ending` is what each row lacks of 1.
    """
    rounds, total = [], len(reward)
    sparsity = 100 if has_scipy() else 20  # a browser has no quick matrix product either
    while (n := len(reward)) > FEW_STATES and len(tail) * (10 if n < 200 else sparsity) < n * n:
        if n > 10_000:
            report("states eliminated", total - n, total)
        moves = tail != head
        pairs, merged = np.unique(tail[moves] * np.int64(n) + head[moves], return_inverse=True)
        tail, head = (end.astype(np.intp, copy=False) for end in np.divmod(pairs, n))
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
        work -= (edges := len(tail) + int(degree[via].sum()))
        if edges > MOST_EDGES or work < 0:
            return None
        first = np.repeat(into, degree[via])  # each edge in, joined to each edge out
        second = np.repeat(degree.cumsum()[via] - degree[via].cumsum(), degree[via])
        second += np.arange(len(first))
        kept, renumbered = ~(out | removed[head]), (~removed).cumsum() - 1
        tail = renumbered[np.append(tail[kept], tail[first])]
        head = renumbered[np.append(head[kept], head[second])]
        weight = np.append(weight[kept], weight[first] * weight[second])
        ending, reward = ending[~removed], reward[~removed]

    if n > MOST_DENSE or n**3 / 2000 > work:
        return None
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
