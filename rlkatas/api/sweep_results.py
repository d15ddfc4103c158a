"""What a sweep found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rlkatas.api.notebooks import html_report
from rlkatas.base.files import PathLike
from rlkatas.base.frames import frame, html_table
from rlkatas.base.wording import columns, count, number, settings, significant
from rlkatas.runner.run import CURVES
from rlkatas.sweeps.standings import Standing
from rlkatas_registry import unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The outcome of `sweep`. `results` is ranked, best first."""

    results: list[Standing]
    failures: list[str]
    reused: int
    interrupted: bool
    ranked_by: str = "value"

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

    def plot(self, path: PathLike | None = None, curves: Sequence[str] | None = None) -> Figure:
        """Draw the mean curves with their confidence bands: those named, or all that vary."""
        from rlkatas.pictures.curves import plot_sweep

        return plot_sweep(
            {standing: self.label(standing) for standing in self.results}, path, curves
        )

    def plot_against(
        self, parameter: str, path: PathLike | None = None, figure: str | None = None
    ) -> Figure:
        """Draw a figure against a parameter: the one that was ranked, unless another is named."""
        from rlkatas.pictures.studies import plot_study

        if not (having := [standing for standing in self.results if parameter in standing.params]):
            raise unknown("swept parameter", parameter, sorted(self._varied_params))
        if (figure := figure or self.ranked_by) not in having[0].figures:
            raise unknown("figure", figure, having[0].figures)
        return plot_study(having, parameter, figure, self._varied_params, path)

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        return {
            "results": [standing.summary() for standing in self.results],
            "ranked_by": self.ranked_by,
            "failures": self.failures,
            "reused": self.reused,
            "interrupted": self.interrupted,
        }

    def _row(self, standing: Standing) -> dict[str, str]:
        row = {"setting": self.label(standing)}
        if self.ranked_by == "value":
            reached = f"{standing.reached_optimum} of {len(standing.runs)}"
            when = f"{_cell(standing, 'steps_to_optimal', 0)} ({reached})"
            row |= {"exact score": _score(standing), "optimum": number(standing.objective[1], 3)}
            row["steps to optimum"] = when if standing.reached_optimum else "not reached"
        else:
            heading = self.ranked_by.replace("discounted_return", "return while learning")
            row[heading.replace("_", " ")] = _cell(standing, self.ranked_by, 3)
        row["mean steps"] = _cell(standing, "mean_steps", 1)
        return row | {
            f"last {name}".replace("_", " "): _cell(standing, name, 3)
            for name in standing.names[len(CURVES) :]
        }

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each run, the best setting first."""
        return frame(
            [{"agent": s.agent, **s.params, **run} for s in self.results for run in s.runs]
        )

    def __repr__(self) -> str:
        cells = list(map(self._row, self.results))
        rows = [["", *row] for row in cells[:1]]
        rows += [[str(place), *row.values()] for place, row in enumerate(cells, start=1)]
        return "\n".join([columns(rows), *self._notes()])

    def _repr_html_(self) -> str:
        return html_table(list(map(self._row, self.results))) + html_report(self._notes(), {})

    def _notes(self) -> list[str]:
        runs = count(sum(len(standing.runs) for standing in self.results), "run")
        reused = f", {self.reused:,} of them from an earlier sweep" if self.reused else ""
        lines = [f"Means with 95% confidence intervals. {runs} in all{reused}."]
        if (gamma := min((s.setting.table.gamma for s in self.results), default=1)) < 1:
            lines.append(f"The scores are discounted at gamma {number(gamma, 12)}.")
        lines += [f"Failed: {failure}" for failure in self.failures[:5]]
        if len(self.failures) > 5:
            lines.append(f"{count(len(self.failures), 'run')} failed in all.")
        if self.interrupted:
            lines.append("Interrupted. With --out, the same command goes on from here.")
        return lines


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
