"""Where a policy goes wrong, and what each wrong turn costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from rlkatas.arrays import Flags, Policy
from rlkatas.solver import graph
from rlkatas.solver.horizon import best_of, values_within
from rlkatas.solver.scores import AGREEMENT, optimum
from rlkatas.tables.table import Table
from rlkatas.wording import number


@dataclass(frozen=True)
class Mistake:
    """One state's wrong action. `cost` is the return lost by taking it, then playing perfectly."""

    state: int
    description: str
    action: str
    better: str
    cost: float
    loops: bool
    """Whether the policy circles through this state for ever."""

    def __str__(self) -> str:
        cost = f"costs {number(self.cost)}" if math.isfinite(self.cost) else "can never be made up"
        loop = " and goes round in circles" if self.loops else ""
        return (
            f"{self.description}: takes {self.action}{loop}; {self.better} is better. That {cost}."
        )


class Mistakes(Sequence[Mistake]):
    """The mistakes in the states that a policy can reach: loops first, then by cost.

    They are judged with no step limit, unless the limit is all that bounds the return.
    """

    def __init__(self, table: Table, policy: Policy) -> None:
        values, self._better = optimum(table)
        if np.isfinite(values[table.start_state]).all() or table.max_steps is None:
            q = table.action_values(values)
        else:
            steps_after = table.max_steps - 1
            after = values_within(table, steps_after) if steps_after else np.zeros(table.n_states)
            q = table.action_values(after)
            values, self._better = best_of(q), q.argmax(axis=1)
        # Of the actions that a random policy may take, the worst is the one to report.
        taken = policy if policy.ndim == 1 else np.where(policy > 0, q, np.inf).argmin(axis=1)
        with np.errstate(invalid="ignore"):
            cost = values - q[np.arange(table.n_states), taken]
        chain = table.following(policy)
        self._loops = _circling(chain)
        # Circling for free loses nothing at any one step, yet forgoes the whole prize.
        idles = self._loops & (cost <= AGREEMENT) & (chain.expected_reward == 0)
        cost = np.where(idles & (taken != self._better), values, cost)
        states = np.flatnonzero(graph.reachable(chain) & (cost > AGREEMENT))
        self._states = states[np.lexsort((-cost[states].round(9), ~self._loops[states]))]
        self._table, self._taken, self._cost = table, taken, cost

    def __len__(self) -> int:
        return len(self._states)

    @overload
    def __getitem__(self, index: int) -> Mistake: ...
    @overload
    def __getitem__(self, index: slice) -> list[Mistake]: ...
    def __getitem__(self, index: int | slice) -> Mistake | list[Mistake]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        state, names = int(self._states[index]), self._table.actions
        actions = names[self._taken[state]], names[self._better[state]]
        cost, loops = round(float(self._cost[state]), 10), bool(self._loops[state])
        return Mistake(state, self._table.describe(state), *actions, cost, loops)


def _circling(chain: Table) -> Flags:
    if not chain.deterministic:
        return graph.circling(chain, np.ones(chain.n_states, bool))
    # After n steps a walk is on its cycle, and every state of a cycle is where some walk is then.
    end = np.append(np.where(chain.terminated, chain.n_states, chain.next_state), [chain.n_states])
    for _ in range(chain.n_states.bit_length()):
        end = end[end]
    return np.bincount(end)[:-1] > 0
