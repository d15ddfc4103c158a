"""One setting's runs: means over them, with 95% confidence intervals."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.base.wording import significant
from rlkatas.runner.run import CURVES
from rlkatas.sweeps.grid import Setting
from rlkatas.sweeps.intervals import margin
from rlkatas.sweeps.one_run import SCORED, Record

AVERAGED = (*SCORED, *(f"mean_{name}" for name in CURVES))


class Standing:
    """Each figure's mean is an attribute, which is None unless every run has the figure.

    `curves` and `bands` have a row for each of `names`, and a column for each bin of episodes.
    """

    def __init__(
        self, setting: Setting, records: Iterable[tuple[dict[str, Any], int, Record]], edges: Ints,
        names: tuple[str, ...], averaged: str | None = None,
    ) -> None:  # fmt: skip
        self.setting, self.agent, self.names = setting, setting.agent.name, names
        hidden = (f"env.{averaged}" if averaged in setting.agent.params else averaged,)
        self.params = {k: v for k, v in setting.params.items() if k not in hidden}
        measured = names[len(CURVES) :]
        self.figures = tuple(
            dict.fromkeys([*AVERAGED, *measured, *(f"mean_{name}" for name in measured)])
        )
        self.runs: list[dict[str, Any]] = []
        sums, squares = np.zeros((2, len(names), len(edges) - 1))
        for own_params, seed, record in records:
            self.runs.append({**own_params, "seed": seed, **record.figures})
            bins = min(sums.shape[1], record.curves.shape[1])  # those that every run reached
            sums = sums[:, :bins] + record.curves[:, :bins]
            squares = squares[:, :bins] + record.curves[:, :bins] ** 2
        n = max(len(self.runs), 1)
        self.edges, self.curves = edges[: sums.shape[1] + 1], sums / n
        self.bands: Floats = margin(n) * np.sqrt(np.maximum(squares / n - self.curves**2, 0))

    def __getattr__(self, name: str) -> float | None:
        if name not in vars(self).get("figures", ()):
            raise AttributeError(name)
        return self.estimate(name)[0]

    def curve(self, name: str) -> Floats:
        """The mean over the runs in each bin of episodes: of "return", "steps" or a measure."""
        found: Floats = self.curves[self.names.index(name)]
        return found

    @property
    def objective(self) -> tuple[str, float | None]:
        """The figure that is scored, and its optimum. A task with no value has only its return."""
        if self.optimal_value is None:
            return "greedy_return", self.optimal_return
        return "value", self.optimal_value

    @property
    def reached_optimum(self) -> int:
        """How many runs were optimal at some point."""
        return sum(run["steps_to_optimal"] is not None for run in self.runs)

    def estimate(self, name: str) -> tuple[float | None, float | None]:
        """The mean, and half the width of its interval. Steps to the optimum count where known."""
        values = [run[name] for run in self.runs if run.get(name) is not None]
        if not values or (len(values) < len(self.runs) and name != "steps_to_optimal"):
            return None, None
        if min(values) == max(values):
            return values[0], 0.0 if len(values) > 1 else None
        return math.fsum(values) / len(values), margin(len(values)) * float(np.std(values))

    def rank(self, figure: str = "value") -> tuple[float, ...]:
        """Lower is better. By value: nearest the optimum, then soonest there, then shortest.

        Settings that can loop for ever come last, in the order of their returns.
        """
        if figure != "value":
            mean, sign = self.estimate(figure)[0], 1 if figure.endswith(("error", "regret")) else -1
            return (math.inf if mean is None else sign * mean,)
        gap = self._gap(*self.objective)
        return_gap = self._gap("greedy_return", self.optimal_return) if gap in (0, math.inf) else 0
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
        for name in self.figures:
            figures[name], figures[f"{name}_ci"] = self.estimate(name)
        return figures | {
            "gamma": self.setting.table.gamma,
            "reached_optimum": self.reached_optimum,
        }
