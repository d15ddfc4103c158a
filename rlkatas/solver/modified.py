"""Modified policy iteration (Puterman and Shin, 1978), to a proven bound on the error.

If a backup moves no value by more than d, and neither the greedy nor the optimal policy takes more
than h discounted steps on average, then no value is further than d x h from the optimum.
"""

import math

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.base.progress import report
from rlkatas.solver import graph
from rlkatas.solver.accuracy import ACCURACY, FINEST, cushion, digits
from rlkatas.solver.banded import Banded, banded
from rlkatas.solver.elimination import eliminate
from rlkatas.solver.krylov import correction, sweeps_for
from rlkatas.solver.sizes import uses_numba
from rlkatas.tables.table import Table

SWEEPS = 8  # of the policy, after each improvement
FIRST_TRIAL = 300  # rounds and Krylov iterations, after which elimination is tried
LAST_EFFORT = 30_000


def has_a_horizon(table: Table, gamma: float) -> bool:
    """Whether an optimal policy's steps are bounded: by a discount, step costs or no cycles."""
    return gamma < 1 or table.max_step_reward < 0 or graph.is_acyclic(table)


def modified_policy_iteration(table: Table, gamma: float) -> tuple[Floats, Ints, bool]:
    """The values, their greedy policy, and whether the bound was proven."""
    search = _Search(table, gamma)
    with np.errstate(over="ignore"):  # a change of inf is simply not small enough
        while (change := search.improve()) > max(search.wanted, FINEST):
            if search.effort >= LAST_EFFORT:
                break
            search.evaluate(change)
    return search.values[search.place], search.policy[search.place], change <= search.wanted


class _Search:
    def __init__(self, table: Table, gamma: float) -> None:
        self.table, self.gamma, self.sweeps = table, gamma, sweeps_for(table, gamma)
        self.place = np.empty(table.n_states, np.int64)  # of each state, in the sweeps' order
        self.place[self.sweeps.order] = np.arange(table.n_states)
        # From low values, a sweep outward from the goal follows the news that it has just made.
        steps = min(1 / (1 - gamma) if gamma < 1 else math.inf, 10.0 * table.n_states)
        self.values = np.full(table.n_states, min(table.mean_reward_range[0], 0.0) * steps)
        self.policy = np.zeros(table.n_states, np.int64)
        if not uses_numba(table) and graph.has_an_outward(table):  # else news moves a step a round
            self.policy = graph.heading_for(
                table, graph.prizes(table), np.ones(table.n_rows, bool)
            )[0]
        highest = max(map(abs, table.reward_range))
        self._ceiling = 2 * highest if table.max_step_reward < 0 else math.inf  # at gamma 1
        self.wanted, self.changed, self.effort = 0.0, 0, 0
        self._iterations, self._next_trial, self._eliminates = 4, FIRST_TRIAL, False
        self._is_followed = self._is_factorised = False
        self._bands: Banded | None = None
        self._shapes = [0, 30]  # the efforts at which to ask if it is thin: as is, and renumbered

    def improve(self) -> float:
        """Back up every state, and give the largest relative change."""
        before = self.values.copy()
        self.changed = self.sweeps.improve(self.values, self.policy, 0.0)
        if self.changed:
            self._is_followed = self._is_factorised = False
        self.wanted = ACCURACY / self._horizon()
        change = float((np.abs(self.values - before) / self._size()).max())
        report("digits of the optimal values", *digits(change, self.wanted))
        return change

    def evaluate(self, change: float) -> None:
        """Move the values towards the policy's: by sweeps and, if those gain little, by more."""
        is_slow = self.effort >= self._next_trial and self.gamma > 0.995
        if (self._eliminates or is_slow) and self._eliminate():
            return
        if not self._is_followed:
            self.sweeps.follow(self.policy)
            self._is_followed = True
        self.sweeps.sweep(self.values, SWEEPS)
        self.effort += 1
        before = self.values.copy()
        self.sweeps.sweep(self.values)
        step, size = self.values - before, self._size()
        left = float((np.abs(step) / size).max())
        if left > max(self.wanted, change / 10) and not self._factorise() and left < 0.1:
            factor = max(self.wanted / left / 4, 0.05 if self.changed else 1e-4)
            corrected = before + correction(self.sweeps, step, size, factor, self._iterations)
            if self.gamma < 1 or corrected.max() <= self._ceiling:
                self.values = corrected
            else:  # the policy never ends, so its equations have no solution
                self.effort += LAST_EFFORT // 10
            self.effort += self._iterations
            self._iterations = min(
                self._iterations + (1 if self.changed else self._iterations), 200
            )

    def _factorise(self) -> bool:
        if not self._bands and self._shapes and self.effort >= self._shapes[0]:
            self._bands = banded(self.table, self.gamma, renumber=self._shapes.pop(0) > 0)
        exact = (
            self._bands.values(self.policy[self.place])
            if self._bands and not self._is_factorised
            else None
        )
        if exact is not None:
            self.values, self._is_factorised = exact[self.sweeps.order], True
        return exact is not None

    def _eliminate(self) -> bool:
        self.effort += FIRST_TRIAL // 4
        chain = self.table.following(self.policy[self.place])
        exact = eliminate(chain, self.gamma, self._next_trial * 2)
        self._eliminates = exact is not None and bool(np.isfinite(exact).all())
        if exact is not None and self._eliminates:
            self.values = exact[self.sweeps.order]
        else:
            self._next_trial *= 4
        return self._eliminates

    def _size(self) -> Floats:
        at_starts = self.values[self.place[self.table.start_state]]
        return np.asarray(np.abs(self.values) + cushion(self.table, at_starts))

    def _horizon(self) -> float:
        table = self.table
        steps = 1 / (1 - self.gamma) if self.gamma < 1 else math.inf
        if steps > 1e3 and table.max_step_reward < 0:
            # More steps would cost more than the values allow. That needs the change to be far
            # below a step's cost, which the largest value in `room` ensures.
            room = max(table.reward_range[1], 0.0) + float(np.abs(self.values).max())
            steps = min(steps, 2 + 2 * room / -table.max_step_reward)
        return steps if steps < math.inf else table.n_states  # which bounds a path with no cycle
