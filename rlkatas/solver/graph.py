"""The table as a graph: what can be reached, in how many steps, and its end components."""

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.tables.table import Table

SMALL = 30_000_000  # nodes x edges: below this, sweeping in numpy is quicker than importing scipy


def distances(n: int, tail: Ints, head: Ints, cost: Floats | None = None) -> Floats:
    """The cost of the cheapest path from each of n nodes to node n. Edges run tail to head."""
    cost = np.ones(len(tail)) if cost is None else cost
    if n * len(tail) > SMALL:
        from scipy.sparse import coo_array, csgraph

        backwards = coo_array((cost, (head, tail)), shape=(n + 1, n + 1))
        backwards.has_canonical_format = True  # keeps parallel edges from being added together
        found: Floats = csgraph.dijkstra(backwards.tocsr(), indices=n)
        return found[:n]
    distance = np.append(np.full(n, np.inf), 0.0)
    while (shorter := np.flatnonzero(cost + distance[head] < distance[tail])).size:
        np.minimum.at(distance, tail[shorter], cost[shorter] + distance[head[shorter]])
    return distance[:n]


def distances_to(
    table: Table, goal: Flags, usable: Flags | None = None, cost: Floats | None = None
) -> Floats:
    """For each state, the fewest steps (or least cost) to take a `goal` transition, with luck."""
    edges = goal | (~table.terminated & (table.next_state != table.state))
    if usable is not None:
        edges &= usable
    head = table.next_state[edges]
    head[goal[edges]] = table.n_states
    cost = None if cost is None else cost[edges]
    return distances(table.n_states, table.state[edges], head, cost)


def can_reach(table: Table, states: Flags) -> Flags:
    """The states from which one of `states` may follow, themselves included."""
    return np.isfinite(distances_to(table, states[table.state])) if states.any() else states


def steps_from_start(table: Table) -> Floats:
    """The fewest steps after which an episode may be going on in each state."""
    edges = ~table.terminated & (table.next_state != table.state)
    tail = np.append(table.next_state[edges], table.start_state)
    head = np.append(table.state[edges], np.full_like(table.start_state, table.n_states))
    return distances(table.n_states, tail, head) - 1


def reachable(table: Table) -> Flags:
    """The states in which an agent may have to act."""
    return np.isfinite(steps_from_start(table))


def never_ends(table: Table) -> Flags:
    """The states from which no ending can be reached."""
    return np.isinf(distances_to(table, table.terminated))


def best_endings(table: Table) -> Flags:
    """The best paid of the endings that can be reached."""
    endings = table.terminated & reachable(table)[table.state]
    best: Flags = table.reward == table.reward.max(where=endings, initial=-np.inf)
    return endings & best


def end_components(table: Table, rows: Flags) -> Flags:
    """Those of the rows among which play can go on for ever (the end components)."""
    rows = rows & ~table.by_row(np.logical_or, table.terminated)
    while rows.any():
        from scipy.sparse import coo_array, csgraph

        edges = table.spread(rows) & (table.state != table.next_state)
        ends = table.state[edges], table.next_state[edges]
        graph = coo_array((np.ones(len(ends[0])), ends), shape=(table.n_states, table.n_states))
        _, component = csgraph.connected_components(graph, connection="strong")
        leaves = table.by_row(np.logical_or, component[table.state] != component[table.next_state])
        if table.n_actions == 1:  # with no choice, one way out spoils the whole component
            return rows & ~np.isin(component, component[leaves])
        if not (rows & leaves).any():
            break
        rows = rows & ~leaves
    return rows


def heading_for(table: Table, goal: Flags, rows: Flags) -> tuple[Ints, Flags]:
    """A policy, within `rows`, that can always get nearer the goal; and where there is one."""
    distance = distances_to(table, goal, table.spread(rows))
    after = distance.astype(np.float32)[table.next_state]
    after[table.terminated] = np.inf
    after[goal] = 0
    nearer = after < distance.astype(np.float32)[table.state]
    chance = nearer if table.deterministic else table.mean_by_row(nearer.astype(np.float64))
    merit = (chance * rows).reshape(table.n_states, table.n_actions)
    return merit.argmax(axis=1), np.isfinite(distance)


def surely_reaching(table: Table, goal: Flags, rows: Flags) -> tuple[Ints, Flags]:
    """Like `heading_for`, but the policy risks no dead end: it arrives with probability 1."""
    while True:
        policy, arrives = heading_for(table, goal, rows)
        risky = table.by_row(np.logical_or, ~goal & ~arrives[table.next_state])
        if table.deterministic or not (rows & risky).any():
            return policy, arrives
        rows = rows & ~risky
