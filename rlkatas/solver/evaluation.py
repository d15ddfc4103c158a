"""The exact value of a policy."""

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Policy
from rlkatas.solver import graph
from rlkatas.solver.accuracy import ACCURACY
from rlkatas.solver.horizon import values_within
from rlkatas.solver.linear import chain_values
from rlkatas.tables.cutting import restricted
from rlkatas.tables.table import Table


def evaluate_policy(
    table: Table,
    policy: Policy,
    gamma: float = 1.0,
    steps: int | None = None,
    accuracy: float = ACCURACY,
) -> Floats:
    """Each state's expected return under the policy, within `steps` or without limit.

    A loop that gains for ever is worth inf, one that loses -inf, and one that does both nan.
    """
    chain = table.following(policy)
    if chain.deterministic:
        return _by_doubling(chain, gamma, steps)
    return (
        _by_linear_solve(chain, gamma, accuracy)
        if steps is None
        else values_within(chain, steps, gamma)
    )


def _by_doubling(chain: Table, gamma: float, steps: int | None) -> Floats:
    """Join two walks of k steps into one of 2k, so that a million steps take twenty joins."""
    total, end = chain.reward, chain.next_state
    weight = np.where(chain.terminated, 0.0, gamma)  # of whatever follows the walk
    gains, losses = total > 0, total < 0
    values = np.zeros(chain.n_states)
    if steps is not None:
        while True:
            if steps & 1:
                values = total + weight * values[end]
            if not (steps := steps >> 1):
                return values
            total, weight, end = total + weight * total[end], weight * weight[end], end[end]
    walked = 1
    while weight.any() and (gamma < 1 or walked < chain.n_states):
        if gamma == 1:
            gains, losses = gains | gains[end], losses | losses[end]
        total, weight, end = total + weight * total[end], weight * weight[end], end[end]
        walked *= 2
    looping = weight > 0  # each of these walks has ended on its cycle
    return _without_bound(total, looping & gains[end], looping & losses[end])


def _by_linear_solve(chain: Table, gamma: float, accuracy: float) -> Floats:
    """Solve v = r + gamma P v over the states that play leaves in the end."""
    if (
        gamma < 1
        or not (trapped := graph.end_components(chain, np.ones(chain.n_states, bool))).any()
    ):
        return chain_values(chain, gamma, accuracy)
    gains = graph.can_reach(chain, trapped & (chain.expected_reward > 0))
    losses = graph.can_reach(chain, trapped & (chain.expected_reward < 0))
    values, passing = np.zeros(chain.n_states), ~(trapped | gains | losses)
    if passing.any():
        values[passing] = chain_values(restricted(chain, passing, values), gamma, accuracy)
    return _without_bound(values, gains, losses)


def _without_bound(values: Floats, gains: Flags, losses: Flags) -> Floats:
    return np.select([gains & losses, gains, losses], [np.nan, np.inf, -np.inf], values)
