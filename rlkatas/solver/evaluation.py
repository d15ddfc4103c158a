"""The exact value of a policy."""

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Policy
from rlkatas.solver import graph
from rlkatas.solver.elimination import eliminate
from rlkatas.solver.horizon import values_within
from rlkatas.tables.table import Table


def evaluate_policy(
    table: Table, policy: Policy, gamma: float = 1.0, steps: int | None = None
) -> Floats:
    """Each state's expected return under the policy, within `steps` or without limit.

    A loop that gains for ever is worth inf, one that loses -inf, and one that does both nan.
    """
    chain = table.following(policy)
    if chain.deterministic:
        return _by_doubling(chain, gamma, steps)
    return _by_linear_solve(chain, gamma) if steps is None else values_within(chain, steps, gamma)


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
        gains, losses = gains | gains[end], losses | losses[end]
        total, weight, end = total + weight * total[end], weight * weight[end], end[end]
        walked *= 2
    looping = weight > 0  # each of these walks has ended on its cycle
    return _without_bound(total, looping & gains[end], looping & losses[end])


def _by_linear_solve(chain: Table, gamma: float) -> Floats:
    """Solve v = r + gamma P v over the states that play leaves in the end."""
    reward = chain.expected_reward
    trapped = graph.end_components(chain, np.full(chain.n_states, gamma == 1))
    gains = graph.can_reach(chain, trapped & (reward > 0))
    losses = graph.can_reach(chain, trapped & (reward < 0))
    goes_on = ~(chain.terminated | trapped[chain.state])
    ending = 1 - gamma + gamma * chain.by_row(np.add, chain.probability * ~goes_on)
    edges = chain.state[goes_on], chain.next_state[goes_on], gamma * chain.probability[goes_on]
    return _without_bound(eliminate(*edges, ending, reward), gains, losses)


def _without_bound(values: Floats, gains: Flags, losses: Flags) -> Floats:
    return np.select([gains & losses, gains, losses], [np.nan, np.inf, -np.inf], values)
