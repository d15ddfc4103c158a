"""Two searches of a table's graph, as plain loops that numba can compile."""

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints


def breadth_first(
    indptr: Ints, n_actions: int, next_state: Ints, is_edge: Flags, is_goal: Flags
) -> Floats:
    """For each state, the fewest steps in which a goal transition can be taken."""
    n = (len(indptr) - 1) // n_actions
    steps, queue, found = np.full(n, np.inf), np.empty(n, np.uint32), 0
    # The states that lead to each state, grouped by counting.
    ends = np.zeros(n + 2, np.uint32)
    for entry in range(len(next_state)):
        ends[np.uint32(next_state[entry] + 2)] += is_edge[entry]
    for state in range(n + 1):
        ends[state + 1] += ends[state]
    sources = np.empty(ends[n + 1], np.uint32)
    for state in range(n):
        for entry in range(
            np.uint32(indptr[state * n_actions]), np.uint32(indptr[(state + 1) * n_actions])
        ):
            if is_edge[entry]:
                target = np.uint32(next_state[entry] + 1)
                sources[ends[target]] = state
                ends[target] += 1
            if is_goal[entry] and steps[state] > 1:
                steps[state], queue[found], found = 1, state, found + 1
    done = 0
    while done < found:
        nearer, done = queue[done], done + 1
        for place in range(ends[nearer], ends[nearer + 1]):
            source = sources[place]
            if steps[source] == np.inf:
                steps[source], queue[found], found = steps[nearer] + 1, source, found + 1
    return steps


def strong_components(indptr: Ints, n_actions: int, next_state: Ints, is_edge: Flags) -> Ints:
    """Tarjan's algorithm. Edges lead only to components with the same number or a lower one."""
    n = (len(indptr) - 1) // n_actions
    component, found_at, lowest = (
        np.full(n, -1, np.int32),
        np.zeros(n, np.int32),
        np.zeros(n, np.int32),
    )
    path, waiting, resume = np.empty(n, np.int32), np.empty(n, np.int32), indptr[::n_actions].copy()
    clock = n_waiting = n_components = 0
    for root in range(n):
        depth, path[0] = int(found_at[root] == 0), root
        while depth:
            state = path[depth - 1]
            if found_at[state] == 0:
                found_at[state] = lowest[state] = clock = clock + 1
                waiting[n_waiting], n_waiting = state, n_waiting + 1
            for entry in range(resume[state], indptr[(state + 1) * n_actions]):
                target = next_state[entry]
                if is_edge[entry] and component[target] < 0:
                    if found_at[target] == 0:
                        resume[state], path[depth], depth = entry, target, depth + 1
                        break
                    lowest[state] = min(lowest[state], lowest[target])
            else:
                depth -= 1
                while lowest[state] == found_at[state] and component[state] < 0:
                    n_waiting -= 1
                    component[waiting[n_waiting]] = n_components
                n_components += component[state] >= 0
    return component
