"""One setting's runs: means over runs, with 95% confidence intervals."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.base.wording import significant
from rlkatas.runner.run import CURVES
from rlkatas.sweeps.grid import Setting
from rlkatas.sweeps.intervals import margin
from rlkatas.sweeps.one_run import Record

AVERAGED = (
    "value",
    "greedy_return",
    "steps_to_optimal",
    "mean_steps",
    "mean_penalties",
    "mean_return",
)


class Standing:
    """One setting's runs. A mean is None unless every run has the figure."""

    def __init__(
        self, setting: Setting, records: Iterable[tuple[int, Record]], edges: Ints
    ) -> None:
        self.setting, self.agent, self.params = setting, setting.agent.name, setting.params
        self.runs: list[dict[str, Any]] = []
        sums, squares = np.zeros((2, len(CURVES), len(edges) - 1))
        for seed, record in records:
            self.runs.append({"seed": seed, **record.figures})
            bins = min(sums.shape[1], record.curves.shape[1])  # those that every run reached
            sums = sums[:, :bins] + record.curves[:, :bins]
            squares = squares[:, :bins] + record.curves[:, :bins] ** 2
        n = max(len(self.runs), 1)
        self.edges, self.curves = edges[: sums.shape[1] + 1], sums / n
        self.bands: Floats = margin(n) * np.sqrt(np.maximum(squares / n - self.curves**2, 0))

    def __getattr__(self, name: str) -> float | None:
        if name not in AVERAGED:
            raise AttributeError(name)
        return self.estimate(name)[0]

    @property
    def optimal_return(self) -> float | None:
        best: float | None = self.runs[0]["optimal_return"]
        return best

    @property
    def optimal_value(self) -> float | None:
        best: float | None = self.runs[0]["optimal_value"]
        return best

    @property
    def objective(self) -> tuple[str, float | None]:
        """The figure that is ranked, and its optimum. A task with no value has only its return."""
        if self.optimal_value is None:
            return "greedy_return", self.optimal_return
        return "value", self.optimal_value

    @property
    def reached_optimum(self) -> int:
        """How many runs were optimal at some point."""
        return sum(run["steps_to_optimal"] is not None for run in self.runs)

    def estimate(self, name: str) -> tuple[float | None, float | None]:
        """The mean, and half the width of its interval. Steps to the optimum count where known."""
        values = [run[name] for run in self.runs if run[name] is not None]
        if not values or (len(values) < len(self.runs) and name != "steps_to_optimal"):
            return None, None
        if min(values) == max(values):
            return values[0], 0.0 if len(values) > 1 else None
        return math.fsum(values) / len(values), margin(len(values)) * float(np.std(values))

    def rank(self) -> tuple[float, ...]:
        """Nearest the optimum first; then the soonest there, then the shortest episodes.

        Settings that can loop for ever come last, in the order of their returns.
        """
        gap = self._gap(*self.objective)
        if gap == 0 or math.isinf(gap):
            return_gap = self._gap("greedy_return", self.optimal_return)
        else:
            return_gap = 0.0
        soonest = -self.reached_optimum, self.steps_to_optimal or 0
        return gap, return_gap, *soonest, self.mean_steps or 0

    def _gap(self, name: str, best: float | None) -> float:
        if all(run["optimal"] for run in self.runs):
            return 0.0
        mean = self.estimate(name)[0]
        return math.inf if mean is None else significant((best or 0.0) - mean, 9)

    def summary(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "agent": self.agent,
            "params": self.params,
            "runs": len(self.runs),
        }
        for name in AVERAGED:
            figures[name], figures[f"{name}_ci"] = self.estimate(name)
        return figures | {
            "gamma": self.setting.table.gamma,
            "optimal_value": self.optimal_value,
            "optimal_return": self.optimal_return,
            "reached_optimum": self.reached_optimum,
        }
