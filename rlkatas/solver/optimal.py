"""Optimal values and policies with no step limit, at any gamma up to and including 1.

At gamma 1 a policy has a value if it surely ends, or comes to rest where every reward is 0.
The methods here begin with such a policy and change an action only for a strictly better one,
which keeps it such a policy. That is why they neither hang nor cycle on ties.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from rlkatas.arrays import Flags, Floats, Ints
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.horizon import best_of, sweeps
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

Method = Literal["shortest-paths", "policy-iteration", "value-iteration"]

TIE = 1e-13  # a relative difference this small is rounding
MAX_SWEEPS = 1_000_000


def best_method(table: Table, gamma: float) -> Method:
    """Shortest paths apply when nothing is left to chance and no step but the last one pays."""
    is_a_maze = table.deterministic and gamma == 1 and table.max_step_reward <= 0
    return "shortest-paths" if is_a_maze else "policy-iteration"


def optimum(table: Table, gamma: float) -> tuple[Floats, Ints]:
    """What `optimise` gives, computed once per table."""
    if gamma not in table.optima:
        table.optima[gamma] = optimise(table, gamma)
    found: tuple[Floats, Ints] = table.optima[gamma]
    return found


def optimise(table: Table, gamma: float, method: Method | None = None) -> tuple[Floats, Ints]:
    """The optimal values, and a policy that earns them and ends the episode where it can.

    A state is worth inf if it can gain for ever, and -inf if it cannot help losing for ever.
    """
    method = method or best_method(table, gamma)
    free = table.expected_reward == 0
    resting = graph.circling(table, free) if gamma == 1 else np.zeros_like(free)
    if method == "shortest-paths":
        if best_method(table, gamma) != method:
            raise RlkatasError(
                "Shortest paths need gamma 1 and a deterministic table where only endings pay."
            )
        values = _shortest_paths(table, resting)
        return values, _arriving_policy(table, values, gamma, resting)
    endless = _gains_for_ever(table) if gamma == 1 else np.zeros(table.n_states, bool)
    if endless.any():  # no other state can reach these, so ending play in them changes nothing
        table = replace(table, terminated=table.terminated | endless[table.state])
        resting &= ~np.repeat(endless, table.n_actions)
    values, policy = _first_policy(table, gamma, resting)
    if method == "value-iteration":
        values = _value_iteration(table, values, gamma)
        policy = _arriving_policy(table, values, gamma, resting)
    # After value iteration this only confirms the policy, and makes its values exact.
    values, policy = _policy_iteration(table, policy, gamma)
    return np.where(endless, np.inf, values), _quickest(table, values, policy, gamma, resting)


def _shortest_paths(table: Table, resting: Flags) -> Floats:
    """Dijkstra's algorithm. A path has one ending, so a fee on endings removes negative costs."""
    fee = table.reward.max(where=table.terminated, initial=0.0)
    cost = -table.reward
    cost[table.terminated] += fee
    values: Floats = fee - graph.distances_to(table, table.terminated, cost=cost)
    if resting.any():
        values = np.maximum(values, -graph.distances_to(table, resting, cost=cost))
    return values


def _policy_iteration(
    table: Table, policy: Ints, gamma: float, rows: Flags | None = None
) -> tuple[Floats, Ints]:
    """Evaluate, switch to strictly better actions among `rows`, and repeat (Howard, 1960)."""

    def evaluate(policy: Ints) -> Floats:
        values = evaluate_policy(table, policy, gamma)
        return np.where(np.isfinite(values), values, -np.inf)

    values = evaluate(policy)
    while True:
        improved = _improve(table, values, policy, gamma, rows)
        if (improved == policy).all():
            return values, policy
        new_values = evaluate(improved)
        finite = np.isfinite(values)
        fell = new_values < values - 1000 * _rounding(table, values, policy)
        if fell.any():  # rounding closed a loop that is not better at all
            improved = np.where(fell, policy, improved)
            new_values = evaluate(improved)
        if not (new_values > values + _rounding(table, values, policy) / 2)[finite].any():
            return values, policy
        values, policy = new_values, improved


def _improve(
    table: Table, values: Floats, policy: Ints, gamma: float, rows: Flags | None = None
) -> Ints:
    q = table.action_values(values, gamma)
    current = q[np.arange(table.n_states), policy]
    if rows is not None:
        q[~rows.reshape(q.shape)] = -np.inf
    return np.where(
        best_of(q) > current + _rounding(table, values, q.argmax(axis=1)), q.argmax(axis=1), policy
    )


def _value_iteration(table: Table, values: Floats, gamma: float) -> Floats:
    """Back up until no value moves (Bellman, 1957). From below, this is sound at gamma 1 too."""
    for _, raised in sweeps(table, values, gamma, MAX_SWEEPS):
        if (raised <= values + _rounding(table, values)).all():
            break
        values = raised
    return values


def _first_policy(table: Table, gamma: float, resting: Flags) -> tuple[Floats, Ints]:
    """A policy to improve on: it heads for the goal where that is safe."""
    every_row = np.ones(table.n_rows, bool)
    bold, _ = graph.heading_for(table, graph.best_endings(table), every_row)
    bold_values = evaluate_policy(table, bold, gamma)
    if gamma < 1:
        return bold_values, bold
    safe, has_value = graph.surely_reaching(
        table, table.terminated | table.spread(resting), every_row
    )
    rests = resting.reshape(table.n_states, -1)
    safe = np.where(rests.any(axis=1), rests.argmax(axis=1), safe)
    safe_values = evaluate_policy(table, safe, gamma)
    better = has_value & (bold_values > safe_values + _rounding(table, safe_values, safe))
    policy = np.where(better, bold, safe)
    return np.where(has_value, evaluate_policy(table, policy, gamma), -np.inf), policy


def _gains_for_ever(table: Table) -> Flags:
    """The states that can reach a loop whose average reward is above 0.

    With one more action, to stop for nothing, improvement closes a loop only if the loop gains.
    """
    endless = np.zeros(table.n_states, bool)
    if table.max_step_reward <= 0:
        return endless
    ends, stop = table.first[table.n_actions :: table.n_actions], table.n_actions
    sizes = np.insert(np.diff(table.first).reshape(table.n_states, -1), stop, 1, axis=1)
    stoppable = replace(
        table,
        actions=(*table.actions, "stop"),
        first=np.append(0, sizes.cumsum()),
        probability=np.insert(table.probability, ends, 1.0),
        next_state=np.insert(table.next_state, ends, 0),
        reward=np.insert(table.reward, ends, 0.0),
        terminated=np.insert(table.terminated, ends, True),
        penalty=np.insert(table.penalty, ends, False),
    )
    policy = np.full(table.n_states, stop)
    while True:
        values = evaluate_policy(stoppable, policy)
        if not np.isfinite(values).all():
            endless |= graph.can_reach(table, ~np.isfinite(values))
            policy[endless] = stop
            continue
        improved = np.where(endless, stop, _improve(stoppable, values, policy, 1.0))
        if (improved == policy).all():
            return endless
        policy = improved


def _arriving_policy(table: Table, values: Floats, gamma: float, resting: Flags) -> Ints:
    """Among equally good actions, choose those that end the episode instead of circling."""
    q = table.action_values(values, gamma)
    greedy, tied = q.argmax(axis=1), _tied(table, q, values)
    del q  # it can be hundreds of megabytes
    if gamma == 1 and table.max_step_reward < -_rounding(table, values).max():
        return np.asarray(greedy)  # every step costs, so no circle is among the best
    policy, arrives = graph.surely_reaching(table, table.terminated, tied)
    rests = resting & np.repeat(np.abs(values) <= _rounding(table, values), table.n_actions)
    if not arrives.all() and rests.any():
        to_rest, settles = graph.surely_reaching(
            table, table.terminated | table.spread(rests), tied
        )
        greedy = np.where(settles, to_rest, greedy)
    return np.where(arrives, policy, greedy)


def _quickest(table: Table, values: Floats, policy: Ints, gamma: float, resting: Flags) -> Ints:
    """The optimal policy that ends soonest on average, which suits a step limit best."""
    tied = _tied(table, table.action_values(values, gamma), values)
    if tied.sum() == table.n_states:
        return policy
    quick = _arriving_policy(table, values, gamma, resting)
    if not table.deterministic:
        clock = replace(table, reward=np.full(table.n_transitions, -1.0))
        _, quick = _policy_iteration(clock, quick, 1.0, tied)
    # Over very long episodes, differences too small to tell from ties can add up.
    holds_up = evaluate_policy(table, quick, gamma) >= values - 1000 * _rounding(
        table, values, policy
    )
    return quick if holds_up[np.isfinite(values)].all() else policy


def _tied(table: Table, q: Floats, values: Floats) -> Flags:
    return (q >= (best_of(q) - _rounding(table, values, q.argmax(axis=1)))[:, None]).ravel()


def _rounding(table: Table, values: Floats, policy: Ints | None = None) -> Floats:
    """How far each value may be off through rounding alone: a share of the terms that make it."""
    size = np.where(np.isfinite(values), np.abs(values), 0.0)
    if policy is not None and table.expected_reward.min() < 0 < table.expected_reward.max():
        rows = np.arange(0, table.n_rows, table.n_actions) + policy
        after = table.mean_by_row(size[table.next_state] * ~table.terminated)
        size += np.abs(table.expected_reward[rows]) + after[rows]
    return TIE * size
