"""The table as a graph: what can be reached, in how many steps, and its end components."""

import sys
from heapq import heappop, heappush

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.engines.kernels import compiled
from rlkatas.solver import searches
from rlkatas.solver.sizes import FEW_STATES, has_scipy, is_small, uses_numba
from rlkatas.tables.table import Table, per_table

SMALL = 30_000_000  # nodes x edges: below this, sweeping in numpy is quicker than importing scipy
FEW_SWEEPS = 12  # which cost about as much as a search in plain Python

_breadth_first = compiled(searches.breadth_first)
_strong_components = compiled(searches.strong_components)


def _is_compiled(table: Table) -> bool:
    """A maze has no other use for numba, so it must be large to repay the import."""
    return uses_numba(table) and (
        table.n_transitions > 1_000_000 or not table.deterministic or table.gamma < 1
    )


def distances(n: int, tail: Ints, head: Ints, cost: Floats | None = None) -> Floats:
    """The cost of the cheapest path from each of n nodes to node n. Edges run tail to head."""
    is_at_hand = (
        cost is None and n > FEW_STATES and "scipy.sparse" in sys.modules
    )  # counts are exact
    cost = np.ones(len(tail)) if cost is None else cost
    if (n * len(tail) > SMALL or is_at_hand) and has_scipy():
        from scipy.sparse import coo_array, csgraph

        backwards = coo_array((cost, (head, tail)), shape=(n + 1, n + 1))
        backwards.has_canonical_format = True  # keeps parallel edges from being added together
        found: Floats = csgraph.dijkstra(backwards.tocsr(), indices=n)
        return found[:n]
    distance, sweeps = np.append(np.full(n, np.inf), 0.0), 0
    while (shorter := np.flatnonzero(cost + distance[head] < distance[tail])).size:
        if (sweeps := sweeps + 1) > FEW_SWEEPS and n > FEW_STATES and not has_scipy():
            return _dijkstra(n, tail, head, cost)
        np.minimum.at(distance, tail[shorter], cost[shorter] + distance[head[shorter]])
    return distance[:n]


def _dijkstra(n: int, tail: Ints, head: Ints, cost: Floats) -> Floats:
    """For long paths without scipy, where each sweep would get only one step further."""
    order = np.argsort(head)
    begins = np.searchsorted(head[order], np.arange(n + 2)).tolist()
    sources, costs = tail[order].data, cost[order].data
    distance, queue = [np.inf] * n + [0.0], [(0.0, n)]
    while queue:
        so_far, node = heappop(queue)
        if so_far == distance[node]:
            for edge in range(begins[node], begins[node + 1]):
                if (total := so_far + costs[edge]) < distance[source := sources[edge]]:
                    distance[source] = total
                    heappush(queue, (total, source))
    return np.array(distance[:n])


def distances_to(
    table: Table, goal: Flags, usable: Flags | None = None, cost: Floats | None = None
) -> Floats:
    """For each state, the fewest steps (or least cost) to take a `goal` transition, with luck."""
    edges = goal | (~table.terminated & (table.next_state != table.state))
    if usable is not None:
        edges &= usable
    if cost is None and _is_compiled(table):
        return _breadth_first(table.indptr, table.n_actions, table.next_state, edges, goal & edges)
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


def components(table: Table, edges: Flags) -> Ints:
    """A number for each state's strongly connected component, along these transitions."""
    is_plain = table.n_transitions < 20_000 if is_small(table) else not has_scipy()
    if _is_compiled(table) or is_plain:
        search = _strong_components if _is_compiled(table) else searches.strong_components
        return search(table.indptr, table.n_actions, table.next_state, edges)
    ends = table.state[edges], table.next_state[edges]
    if is_small(table):  # it has many parallel edges, so search a table that has none
        linked = np.zeros((table.n_states, table.n_states), bool)
        linked[ends] = True
        indptr, heads = np.append(0, linked.sum(axis=1).cumsum()), linked.nonzero()[1]
        return searches.strong_components(indptr, 1, heads, np.ones(len(heads), bool))
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(ends[0])), ends), shape=(table.n_states, table.n_states))
    found: Ints = csgraph.connected_components(graph, connection="strong")[1]
    return found


@per_table
def all_components(table: Table) -> Ints:
    return components(table, ~table.terminated)


@per_table
def is_acyclic(table: Table) -> bool:
    """Whether no state can be met twice."""
    stays = (table.next_state == table.state) & ~table.terminated
    return not stays.any() and bool(all_components(table).max() == table.n_states - 1)


def has_an_outward(table: Table) -> bool:
    """False if there is no end and rewards are everywhere, so that no direction matters."""
    return bool(
        table.terminated.any() or np.count_nonzero(table.expected_reward) <= table.n_rows / 10
    )


def prizes(table: Table) -> Flags:
    """The transitions that pay most, if they are few, and otherwise the endings."""
    best: Flags = table.reward == table.reward_range[1]
    return best if best.mean() < 0.1 else table.terminated


def outward_order(table: Table) -> Ints:
    """The states, each after the components that it leads to, and nearest the prizes first."""
    if not has_an_outward(table):
        return np.arange(table.n_states)
    component = all_components(table).astype(np.int64)
    if component.max() == table.n_states - 1:
        return np.argsort(component)
    steps = distances_to(table, prizes(table))
    return np.argsort(
        component * (table.n_states + 2) + np.minimum(steps, table.n_states + 1).astype(np.int64),
        kind="stable",
    )


def end_components(table: Table, rows: Flags) -> Flags:
    """Those of the rows among which play can go on for ever (the end components)."""
    rows = rows & ~table.any_by_row(table.terminated)
    while rows.any():
        component = components(table, table.spread(rows))
        leaves = table.any_by_row(component[table.state] != component[table.next_state])
        if table.n_actions == 1:  # with no choice, one way out spoils the whole component
            return rows & ~np.isin(component, component[leaves])
        if not (rows & leaves).any():
            break
        rows = _without_dead_ends(table, rows & ~leaves, table.terminated)
    return rows


def _without_dead_ends(table: Table, rows: Flags, goal: Flags) -> Flags:
    """Drop the rows that risk a state with no way on. That spares searches in plain Python."""
    if has_scipy():
        return rows
    onward = ~goal & (table.next_state != table.state)
    moves = table.any_by_row(onward | goal)
    while True:
        stuck = ~np.any((rows & moves).reshape(table.n_states, -1), axis=1)
        if not (lost := rows & table.any_by_row(stuck[table.next_state] & onward)).any():
            return rows
        rows = rows & ~lost


def heading_for(
    table: Table, goal: Flags, rows: Flags, distance: Floats | None = None
) -> tuple[Ints, Flags]:
    """A policy, within `rows`, that can always get nearer the goal; and where there is one."""
    distance = distances_to(table, goal, table.spread(rows)) if distance is None else distance
    steps = distance.astype(np.float32)
    nearer = goal | ((steps.take(table.next_state) < steps.take(table.state)) & ~table.terminated)
    chance = nearer if table.deterministic else table.mean_by_row(nearer)
    merit = (chance * rows).reshape(table.n_states, table.n_actions)
    return merit.argmax(axis=1), np.isfinite(distance)


def surely_reaching(table: Table, goal: Flags, rows: Flags) -> tuple[Ints, Flags]:
    """Like `heading_for`, but the policy risks no dead end: it arrives with probability 1."""
    while not table.deterministic:
        distance = distances_to(table, goal, table.spread(rows))
        risky = table.any_by_row(np.isinf(distance).take(table.next_state) & ~goal)
        if not (rows & risky).any():
            return heading_for(table, goal, rows, distance)
        rows = _without_dead_ends(table, rows & ~risky, goal)
    return heading_for(table, goal, rows)
