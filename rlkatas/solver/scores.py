"""The exact score: what a policy earns from the start within the step limit, and what it could."""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from rlkatas.arrays import Floats, Ints, Policy
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.horizon import values_within
from rlkatas.solver.optimal import optimise
from rlkatas.tables.table import Table
from rlkatas.wording import number

AGREEMENT = 1e-9
FEW_SWEEPS = 2_000_000  # steps x transitions: below this, looking for a shortcut is the long way

_optima: WeakKeyDictionary[Table, dict[float, tuple[Floats, Ints]]] = WeakKeyDictionary()
_best_returns: WeakKeyDictionary[Table, dict[float, float]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Score:
    """Expected undiscounted returns. Each is None where it is not finite."""

    greedy_return: float | None
    optimal_return: float | None

    @property
    def earned(self) -> float:
        """The greedy return, for ranking: one that is not finite comes last."""
        return -math.inf if self.greedy_return is None else self.greedy_return

    @property
    def optimal(self) -> bool:
        if self.greedy_return is None or self.optimal_return is None:
            return False
        return abs(self.greedy_return - self.optimal_return) <= AGREEMENT

    def __str__(self) -> str:
        best = "a return with no bound"
        if self.optimal_return is not None:
            best = f"a possible {number(self.optimal_return)}"
        if self.greedy_return is None:
            return f"The policy can loop for ever, so it has no finite score to set against {best}."
        verdict = ": optimal." if self.optimal else "."
        return f"The policy earns {number(self.greedy_return)} of {best}{verdict}"


def score(table: Table, policy: Policy) -> Score:
    """Set a policy's exact return against the best possible."""
    earned = table.from_start(evaluate_policy(table, policy, 1.0, table.max_steps))
    return Score(finite(earned), finite(best_return(table)))


def finite(value: float) -> float | None:
    """The value without its rounding noise, or None if it is not finite."""
    return float(f"{value:.14g}") + 0.0 if math.isfinite(value) else None


def optimum(table: Table, gamma: float = 1.0) -> tuple[Floats, Ints]:
    """The optimal values and policy with no step limit, computed once per table."""
    known = _optima.setdefault(table, {})
    if gamma not in known:
        known[gamma] = optimise(table, gamma)
    return known[gamma]


def best_return(table: Table, gamma: float = 1.0) -> float:
    """The highest expected return that any behaviour can reach within the step limit."""
    known = _best_returns.setdefault(table, {})
    if gamma not in known:
        steps = table.max_steps
        if steps is None or _limit_is_irrelevant(table, steps, gamma):
            known[gamma] = table.from_start(optimum(table, gamma)[0])
        else:
            near = _within_reach(table, steps)
            known[gamma] = near.from_start(values_within(near, steps, gamma))
    return known[gamma]


def _limit_is_irrelevant(table: Table, steps: int, gamma: float) -> bool:
    """True if the optimal paths fit in the limit, and running out the clock cannot beat them."""
    is_small = steps * table.n_transitions <= FEW_SWEEPS
    if is_small or not table.deterministic or table.max_step_reward > 0:
        return False
    values, policy = optimum(table, gamma)
    stalling = table.max_step_reward * (steps if gamma == 1 else (1 - gamma**steps) / (1 - gamma))
    if (values[table.start_state] < stalling).any():
        return False
    chain = table.following(policy)
    return bool((graph.distances_to(chain, chain.terminated)[table.start_state] <= steps).all())


def _within_reach(table: Table, steps: int) -> Table:
    """The table without the states that no episode has time to act in."""
    if steps * table.n_transitions <= FEW_SWEEPS:
        return table
    near = graph.steps_from_start(table) < steps
    if near.all():
        return table
    kept, renumbered = near[table.state], np.maximum(near.cumsum() - 1, 0)
    return replace(
        table,
        n_states=int(near.sum()),
        first=np.append(0, np.diff(table.first)[np.repeat(near, table.n_actions)].cumsum()),
        probability=table.probability[kept],
        next_state=renumbered[table.next_state[kept]],
        reward=table.reward[kept],
        terminated=table.terminated[kept] | ~near[table.next_state[kept]],
        penalty=table.penalty[kept],
        start_state=renumbered[table.start_state],
    )
