"""Solve v = r + gamma P v for a Markov chain that surely ends or is discounted.

Sweeps suit chains that mix well, and elimination suits those that are small or thin. Which kind a
large one is shows only by trying, so the two take turns, each time with four times the effort.
"""

import math

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.base.progress import report
from rlkatas.solver.accuracy import ACCURACY, cushion, digits
from rlkatas.solver.elimination import eliminate
from rlkatas.solver.krylov import correction, sweeps_for
from rlkatas.solver.sizes import is_small
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

FIRST_EFFORT, LAST_EFFORT = 400, 30_000  # sweeps
REACHABLE = 1e-13  # sweeps can bring a relative change this low. A refinement goes further.


class IllConditionedError(RlkatasError):
    """The values cannot be found to the promised accuracy."""


def chain_values(chain: Table, gamma: float, accuracy: float = ACCURACY) -> Floats:
    """Each state's value, to within `accuracy` of its size."""
    values = eliminate(chain, gamma) if is_small(chain) else None
    effort, iterated = FIRST_EFFORT, None
    while values is None and effort <= LAST_EFFORT:
        iterated = iterated or _Iterated(chain, gamma)
        values = iterated.values(accuracy, effort)
        if values is None and gamma > 0.995:  # under a lower one, sweeps always get there soon
            values = eliminate(chain, gamma, effort)
        effort *= 4
    if values is None and (values := eliminate(chain, gamma)) is None:
        raise IllConditionedError(
            f"{chain.title} is ill-conditioned: under some policy its episodes last so long that "
            "iterating cannot find the values accurately, and it is too large to solve directly. "
            "Use a lower --gamma."
        )
    return values


class _Iterated:
    """If a sweep moves no value by more than d, the error is at most d x the mean steps."""

    def __init__(self, chain: Table, gamma: float) -> None:
        self.chain, self.gamma, self.sweeps = chain, gamma, sweeps_for(chain, gamma)
        self._steps, self._values = np.zeros((2, chain.n_states))

    def values(self, accuracy: float, effort: int) -> Floats | None:
        """The values, if their accuracy can be proven with about this many sweeps more."""
        chain, values, ones = self.chain, self._values, np.ones(self.chain.n_states)
        horizon = 1 / (1 - self.gamma) if self.gamma < 1 else math.inf
        if horizon > 1e4:
            if not self._solve(self._steps, ones, ones, 0.25, effort):
                return None
            horizon = 2 * self._steps.max()
        wanted = accuracy / horizon
        if not self._solve(values, chain.expected_reward, None, max(wanted, REACHABLE), effort):
            return None
        if wanted >= REACHABLE:
            return values
        size = np.abs(values) + cushion(chain, values[chain.start_state])
        residual, terms = self._residual(values)
        rest = np.zeros_like(values)
        is_sound = 2e-16 * horizon * (terms / size).max() <= ACCURACY
        return (
            values + rest
            if is_sound and self._solve(rest, residual, size, wanted, effort)
            else None
        )

    def _residual(self, values: Floats) -> tuple[Floats, Floats]:
        """r + gamma P v - v, from differences, which keep their digits; and its terms' size."""
        chain, own = self.chain, values[self.chain.state]
        moves = np.where(chain.terminated, 0.0, values[chain.next_state]) - own
        local = chain.expected_reward - (1 - self.gamma) * values
        terms = (
            np.abs(chain.expected_reward)
            + (1 - self.gamma) * np.abs(values)
            + chain.mean_by_row(np.abs(moves))
        )
        return local + self.gamma * chain.mean_by_row(moves), terms

    def _solve(
        self, found: Floats, rewards: Floats, size: Floats | None, wanted: float, effort: int
    ) -> bool:
        """Improve `found` in place, until a sweep moves it by at most `wanted` of `size`."""
        sweeps, order = self.sweeps, self.sweeps.order
        values, rewards, iterations = found[order], rewards[order] * sweeps.stretch, 4
        while True:
            sweeps.sweep(values, 8, rewards)
            before = values.copy()
            sweeps.sweep(values, 1, rewards)
            found[order] = values
            floor = cushion(self.chain, found[self.chain.start_state])
            unit = np.abs(values) + floor if size is None else size[order]
            change = float((np.abs(values - before) / unit).max())
            report("digits of a policy's values", *digits(change, wanted))
            if change <= wanted or (effort := effort - 9) <= 0 or math.isnan(change):
                return change <= wanted
            if change < 0.1 or size is not None:  # else some values have yet to find their size
                factor = max(wanted / change / 4, 1e-8)
                values = before + correction(sweeps, values - before, unit, factor, iterations)
                effort, iterations = effort - 3 * iterations, min(2 * iterations, effort // 3 + 1)
