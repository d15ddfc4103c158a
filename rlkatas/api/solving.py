"""Solve a task, or score a policy, exactly."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rlkatas.api.notebooks import html_report
from rlkatas.base.arrays import Floats, Ints
from rlkatas.base.files import PathLike
from rlkatas.base.frames import frame
from rlkatas.base.options import GAMMA, Progress, StepLimit
from rlkatas.base.progress import reporting_to
from rlkatas.base.wording import count, number
from rlkatas.foreign.policies import read_policy
from rlkatas.plugins.building import build_table
from rlkatas.plugins.recipes import EnvironmentLike, Params, Plugins
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.horizon import sweeps
from rlkatas.solver.limited import best_return, is_costly
from rlkatas.solver.methods import Method
from rlkatas.solver.mistakes import Mistakes
from rlkatas.solver.optimal import Optimum, optimum
from rlkatas.solver.scores import LEFT_OUT, Score, finite, limited_figures
from rlkatas.tables.table import Table
from rlkatas_registry import Parameter, RlkatasError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TIMED_VALUES = 50_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The optimal `values` and `policy` at `gamma`, with no step limit."""

    table: Table
    _optimum: Optimum

    @property
    def method(self) -> Method:
        return self._optimum.method

    @cached_property
    def values(self) -> Floats:
        return self._optimum.values.copy()

    @cached_property
    def policy(self) -> Ints:
        return self._optimum.policy.copy()

    @property
    def gamma(self) -> float:
        return self.table.gamma

    @property
    def optimal_value(self) -> float | None:
        return self.value

    @property
    def value(self) -> float | None:
        """The mean value of a start, at gamma and with no step limit."""
        return finite(self.table.from_start(self.values))

    @property
    def limited_value(self) -> float | None:
        """The mean value of a start, at gamma and within the step limit."""
        return finite(best_return(self.table, self.gamma))

    @property
    def optimal_return(self) -> float | None:
        """The highest expected undiscounted return within the step limit."""
        return finite(best_return(self.table))

    @property
    def q(self) -> Floats:
        """The optimal action values, states x actions."""
        return self.table.action_values(self.values, self.gamma)

    def by_steps_left(self) -> tuple[Floats, Ints]:
        """Optimal values and actions under the step limit, each indexed [steps left, state]."""
        steps, n_states = self.table.max_steps, self.table.n_states
        if steps is None or steps * n_states > MAX_TIMED_VALUES:
            raise RlkatasError(
                f"by_steps_left needs a step limit, and steps x states within {MAX_TIMED_VALUES:,}."
            )
        values, policy = np.zeros((steps + 1, n_states)), np.zeros((steps + 1, n_states), np.int32)
        for left, (q, best) in enumerate(sweeps(self.table, values[0], self.gamma, steps), start=1):
            values[left], policy[left] = best, q.argmax(axis=1)
        return values, policy

    def save(self, path: PathLike) -> None:
        """Write the policy and values as a saved agent, for `evaluate` and `replay`."""
        from rlkatas.saving.writing import save_policy

        save_policy(path, self.table, self.policy, self.values)

    def plot(self, path: PathLike | None = None) -> Figure:
        """Draw the values and the policy."""
        from rlkatas.pictures.states import plot_values

        return plot_values(self.table, self.policy, path=path)

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        return {
            "environment": self.table.name,
            "states": self.table.n_states,
            "max_steps": self.table.max_steps,
            "method": self.method,
            "gamma": self.gamma,
            "value": self.value,
            "optimal_value": self.value,
            **limited_figures(self, "limited_value", "optimal_return"),
        }

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each state."""
        states, names = list(self.table.states), np.array(self.table.actions)
        q = {f"q_{name}": column for name, column in zip(names, self.q.T, strict=True)}
        return frame({"state": states, "value": self.values, "action": names[self.policy], **q})

    def _repr_html_(self) -> str:
        figures = {"states": self.table.n_states, "gamma": self.gamma, "optimal_value": self.value}
        return html_report(repr(self).splitlines(), figures)

    def __repr__(self) -> str:
        table, gamma = self.table, number(self.gamma, 12)
        limit = f"within {count(table.max_steps, 'step')}" if table.max_steps else "with no limit"
        lines = [
            f"Solved {table.title}, {count(table.n_states, 'state')}, by {self.method}.",
            f"Optimal value of the start at gamma {gamma}: {number(self.value)}",
        ]
        if is_costly(table):
            lines.append(LEFT_OUT)
        elif self.optimal_return is not None:
            undiscounted = ", undiscounted" if self.gamma < 1 else ""
            best = number(self.optimal_return)
            lines.append(f"Best possible return {limit}{undiscounted}: {best}")
        return "\n".join(lines)


def solve(
    env: EnvironmentLike,
    env_params: Params = None,
    *,
    gamma: float | None = None,
    max_steps: StepLimit = "default",
    method: Method | None = None,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Solution:
    """Solve an environment exactly. The method follows from the table's shape unless given."""
    method = method and Parameter("method", (Method,)).check(method)
    table = build_table(
        env, env_params, max_steps=max_steps, gamma=gamma, plugins=plugins, progress=progress
    )
    with reporting_to(progress):
        found = Optimum(table, table.gamma, method) if method else optimum(table, table.gamma)
    if not math.isfinite(table.from_start(found.values)):
        raise _no_bound(table, found.values)
    return Solution(table, found)


def policy_values(table: Table, policy: ArrayLike, gamma: float | None = None) -> Floats:
    """Each state's exact value under a policy or Q-table, within the table's step limit."""
    gamma = table.gamma if gamma is None else GAMMA.check(gamma)
    return evaluate_policy(table, read_policy(table, policy), gamma, table.max_steps)


def exact_score(table: Table, policy: ArrayLike) -> Score:
    """What a policy or Q-table earns from the start, beside the best possible."""
    return Score(table, read_policy(table, policy))


def find_mistakes(table: Table, policy: ArrayLike) -> Mistakes:
    """The reachable states in which a policy or Q-table chooses wrongly."""
    return Mistakes(exact_score(table, policy))


def _no_bound(table: Table, values: Floats) -> RlkatasError:
    state = next(state for state in table.start_state if not math.isfinite(values[state]))
    cause = "a loop pays for ever" if values[state] > 0 else "no policy is sure to end the episode"
    limited = ""
    if table.max_steps:
        best = number(best_return(table))
        limited = f" Within {count(table.max_steps, 'step')} the best return is {best}."
    return RlkatasError(
        f"The return of {table.title} has no bound at gamma 1 with no step limit: from "
        f"{table.describe(state)}, {cause}.{limited} Use a gamma below 1, such as 0.99."
    )
