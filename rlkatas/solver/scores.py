"""The exact score of a policy, and the verdict on it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats, Ints, Policy
from rlkatas.base.wording import count, number, percent, significant
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.limited import best_return, is_costly
from rlkatas.solver.optimal import optimum
from rlkatas.tables.table import Table, per_table

TOLERANCE = 1e-9  # of the task's scale
LEFT_OUT = "Returns within the step limit are left out: on a table this large they take minutes."


@dataclass(frozen=True, eq=False, repr=False)
class Score:
    """Each figure is computed when it is first asked for, and is None if it is not finite."""

    table: Table
    policy: Policy

    @cached_property
    def values(self) -> Floats:
        """Each state's value under the policy, at the task's gamma."""
        return evaluate_policy(self.table, self.policy, self.table.gamma)

    @cached_property
    def value(self) -> float | None:
        """The objective: the expected discounted return from the start, with no step limit."""
        return finite(self.table.from_start(self.values))

    @property
    def optimal_value(self) -> float | None:
        return optimal_value(self.table)

    @cached_property
    def greedy_return(self) -> float | None:
        """The expected undiscounted return within the step limit."""
        return finite(_return_of(self.table, self.policy))

    @property
    def optimal_return(self) -> float | None:
        return finite(best_return(self.table))

    @property
    def earned(self) -> float:
        """The greedy return, with -inf in place of None."""
        return -math.inf if self.greedy_return is None else self.greedy_return

    @property
    def objective(self) -> float | None:
        """The value. A task that has no optimal value is scored within its step limit instead."""
        return self.greedy_return if self.optimal_value is None else self.value

    @property
    def best(self) -> float | None:
        """The highest `objective` that there is."""
        return self.optimal_return if self.optimal_value is None else self.optimal_value

    @property
    def rank(self) -> tuple[float, float]:
        """Higher is better. Policies with no finite value are told apart by their returns."""
        return (-math.inf, self.earned) if self.objective is None else (self.objective, 0.0)

    @cached_property
    def optimal(self) -> bool:
        if self.optimal_value is None:
            return self.has_the_best_return
        return not self._starts_badly and self.has_the_best_value and not self.is_too_slow

    @property
    def _starts_badly(self) -> bool:
        """Whether its first step alone loses too much, which spares most policies an evaluation."""
        if self.policy.ndim == 2 or "value" in vars(self):
            return False
        losses, starts = _first_losses(self.table), self.table.start_state
        lost = losses[np.arange(len(starts)), self.policy[starts]].sum()
        return bool(lost > 100 * TOLERANCE * scale(self.table))

    @property
    def has_the_best_value(self) -> bool:
        return _agree(self.value, self.optimal_value, lambda: scale(self.table))

    @cached_property
    def has_the_best_return(self) -> bool:
        def size() -> float:
            return _return_of(_unsigned(self.table), self.policy)

        return _agree(self.greedy_return, self.optimal_return, size)

    @property
    def is_too_slow(self) -> bool:
        """At gamma 1 with free steps, even a random walk has the best value. The limit shows it."""
        if self.table.gamma < 1 or self.table.max_steps is None or not self.has_the_best_value:
            return False
        return not self.has_the_best_return and best_score(self.table).has_the_best_return

    def __repr__(self) -> str:
        table = self.table
        within = f"Within {count(table.max_steps, 'step')}" if table.max_steps else "With no limit"
        if self.best is None:
            return "At gamma 1 and with no step limit, the return has no bound. Give a --gamma."
        if self.optimal_value is None:
            return (
                f"The policy {_out_of(self.objective, self.best)} {within.lower()}{self._verdict()}"
            )
        if self.value is None:
            lines = [f"The policy can loop for ever, so it has no finite value. The best is "
                     f"{number(self.best)}."]  # fmt: skip
        else:
            at_gamma = f" at gamma {number(table.gamma, 12)}" if table.gamma < 1 else ""
            headline = f"The policy {_out_of(self.value, self.best)}{at_gamma}{self._verdict()}"
            lines = [headline]
        if is_costly(table):
            return "\n".join([*lines, LEFT_OUT])
        returns = _out_of(self.greedy_return, self.optimal_return)
        is_finite = self.greedy_return is not None and self.optimal_return is not None
        if is_finite and returns != _out_of(self.value, self.best):
            lines.append(f"{within}{', undiscounted,' if table.gamma < 1 else ''} it {returns}.")
        return "\n".join(lines)

    def _verdict(self) -> str:
        if self.optimal:
            return ": optimal."
        if self.is_too_slow:
            return ", but too slowly for the step limit."
        if self.best and self.objective is not None:
            share = (self.best - self.objective) / abs(self.best)
            return f": {percent(share)} short." if share < 0.1 else "."
        return "."


@per_table
def optimal_value(table: Table) -> float | None:
    """The best value of the start. At gamma 1, a task that never ends may have none."""
    return finite(table.from_start(optimum(table, table.gamma).values))


def shared_score(table: Table, policy: Policy) -> Score:
    """The many short runs of a sweep meet the same few policies of a tiny table again and again."""
    if policy.size > 200:
        return Score(table, policy)
    known: dict[bytes, Score] = table.memo.setdefault("scores", {})
    if len(known) > 2000:
        known.clear()
    return known.setdefault(policy.tobytes(), Score(table, policy.copy()))


def best_score(table: Table) -> Score:
    """The score of the solver's policy."""
    return Score(table, best_policy(table))


@per_table
def best_policy(table: Table) -> Ints:
    """The solver's policy. If the task has no value, a discount stands in for its step limit."""
    if optimal_value(table) is not None:
        return optimum(table, table.gamma).policy
    policies = (optimum(table, gamma).policy for gamma in stand_in_gammas(table))
    return max(policies, key=lambda policy: Score(table, policy).earned)


def stand_in_gammas(table: Table) -> tuple[float, ...]:
    """Discounts that look about as far ahead as the step limit."""
    steps = table.max_steps or 100
    return 1 - 0.1 / steps, 1 - 1 / steps, max(0.5, 1 - 4 / steps)


@per_table
def scale(table: Table) -> float:
    """What the optimal policy would collect if every reward counted as positive.

    Rounding errors grow with this figure, and not with the rewards that are out of reach.
    """
    if table.mean_reward_range[0] >= 0 or table.mean_reward_range[1] <= 0:
        return abs(optimal_value(table) or 0.0)
    return table.from_start(evaluate_policy(_unsigned(table), best_policy(table), table.gamma))


@per_table
def _first_losses(table: Table) -> Floats:
    """Starts x actions: what each first action loses, weighed by the start's probability."""
    values, starts = optimum(table, table.gamma).values, table.start_state
    q = table.action_values(values, table.gamma)[starts]
    return np.asarray(table.start_probability[:, None] * (values[starts, None] - q))


def limited_figures(result: Any, *names: str) -> dict[str, Any]:
    """Those of a result's figures that count the step limit, for its JSON."""
    if is_costly(result.table):
        return dict.fromkeys(names) | {
            "left_out": ["greedy_return", "optimal_return", "limited_value", "regret"]
        }
    return {name: getattr(result, name) for name in names}


def finite(value: float) -> float | None:
    """The value without its rounding noise, or None if it is not finite."""
    return significant(value, 13) if math.isfinite(value) else None


def _agree(found: float | None, best: float | None, size: Callable[[], float]) -> bool:
    if found is None or best is None:
        return False
    return best - found <= TOLERANCE * abs(best) or best - found <= TOLERANCE * size()


def _return_of(table: Table, policy: Policy) -> float:
    return table.from_start(evaluate_policy(table, policy, 1.0, table.max_steps))


def _unsigned(table: Table) -> Table:
    return replace(table, reward=table.spread(np.abs(table.expected_reward)))


def _out_of(found: float | None, best: float | None) -> str:
    return f"earns {number(found)} of a possible {number(best)}"
