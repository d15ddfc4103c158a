"""What a sweep found: means over runs, with 95% confidence intervals."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rlkatas.arrays import Floats, Ints
from rlkatas.files import PathLike
from rlkatas.runner.run import CURVES
from rlkatas.sweeps.grid import Setting
from rlkatas.sweeps.one_run import Record
from rlkatas.wording import columns, count, number, settings, significant

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
        self.bands: Floats = _margin(n) * np.sqrt(np.maximum(squares / n - self.curves**2, 0))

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
        return math.fsum(values) / len(values), _margin(len(values)) * float(np.std(values))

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


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The outcome of `sweep`. `results` is ranked, best first."""

    results: list[Standing]
    failures: list[str]
    reused: int
    interrupted: bool

    def label(self, standing: Standing) -> str:
        """What sets this setting apart from the others."""
        varied = settings({k: v for k, v in standing.params.items() if k in self._varied_params})
        return varied if varied and self._has_one_agent else f"{standing.agent} {varied}".strip()

    @cached_property
    def _varied_params(self) -> set[str]:
        first: dict[str, Any] = {}
        pairs = (pair for standing in self.results for pair in standing.params.items())
        return {name for name, value in pairs if first.setdefault(name, value) != value}

    @cached_property
    def _has_one_agent(self) -> bool:
        return len({standing.agent for standing in self.results}) == 1

    def plot(self, path: PathLike | None = None) -> Figure:
        """Draw the mean curves with their confidence bands."""
        from rlkatas.pictures.curves import plot_sweep

        return plot_sweep(self, path)

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        return {
            "results": [standing.summary() for standing in self.results],
            "failures": self.failures,
            "reused": self.reused,
            "interrupted": self.interrupted,
        }

    def __repr__(self) -> str:
        rows = [("", "setting", "exact score", "optimum", "steps to optimum", "mean steps")]
        for place, standing in enumerate(self.results, start=1):
            reached = f"{standing.reached_optimum} of {len(standing.runs)}"
            when = f"{_cell(standing, 'steps_to_optimal', 0)} ({reached})"
            rows.append((
                str(place), self.label(standing), _score(standing),
                number(standing.objective[1], 3),
                when if standing.reached_optimum else "not reached",
                _cell(standing, "mean_steps", 1),
            ))  # fmt: skip
        runs = count(sum(len(standing.runs) for standing in self.results), "run")
        reused = f", {self.reused:,} of them from an earlier sweep" if self.reused else ""
        lines = [columns(rows), f"Means with 95% confidence intervals. {runs} in all{reused}."]
        if (gamma := min((s.setting.table.gamma for s in self.results), default=1)) < 1:
            lines.append(f"The scores are values at gamma {number(gamma, 12)}.")
        lines += [f"Failed: {failure}" for failure in self.failures[:5]]
        if len(self.failures) > 5:
            lines.append(f"{count(len(self.failures), 'run')} failed in all.")
        if self.interrupted:
            lines.append("Interrupted. With --out, the same command goes on from here.")
        return "\n".join(lines)


def _score(standing: Standing) -> str:
    name, _ = standing.objective
    if not (loops := sum(run[name] is None for run in standing.runs)):
        return _cell(standing, name, 3)
    limited = (
        "" if standing.greedy_return is None else f", earning {_cell(standing, 'greedy_return', 1)}"
    )
    return f"loops in {loops} of {len(standing.runs)}{limited}"


def _cell(standing: Standing, name: str, decimals: int) -> str:
    mean, margin = standing.estimate(name)
    if not margin:
        return number(mean, decimals)
    spread = number(significant(margin, 2)) if margin < 1 else number(margin, decimals)
    return f"{number(mean, decimals)} ± {spread}"


@cache
def _margin(n: int) -> float:
    """Student's 95% interval for a mean of n, in standard deviations of the sample."""
    if n < 2:
        return 0.0
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 0.975)) / math.sqrt(n - 1)
