"""One run of a sweep, boiled down to a record of fixed size. This is what workers call."""

import math
import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.engines import reuse
from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.course import Course, Finished
from rlkatas.runner.measures import bin_edges, measure, regret, value_error
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas.solver.limited import is_costly
from rlkatas.solver.scores import finite
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError, RlkatasWarning

# The figures that take the solver. A sweep that ranks by something else goes without.
SCORED = (
    "value",
    "optimal_value",
    "greedy_return",
    "optimal_return",
    "steps_to_optimal",
    "value_error",
    "regret",
)


@dataclass(frozen=True)
class Job:
    table: Table
    table_key: str
    agent: Recipe
    code_key: str
    seed: int
    course: Course


@dataclass(frozen=True)
class Record:
    """A run's figures, and the mean of each of CURVES and its measures in each bin of episodes."""

    figures: dict[str, Any]
    curves: Floats


# The solver remembers its answers by table, and a worker gets a new copy with every job.
_latest_table: dict[str, Table] = {}


def run_one(job: Job) -> tuple[Record | str, list[str]]:
    """The run's record or why it failed, and any warnings, which a worker cannot show."""
    if job.table_key not in _latest_table:
        _latest_table.clear()
    table = _latest_table.setdefault(job.table_key, job.table)
    with (
        reuse.same_code(job.code_key),
        warnings.catch_warnings(record=True, action="always", category=RlkatasWarning) as caught,
    ):
        try:
            finished = job.course.run(table, partial(seeded_agent, job.agent, table, job.seed))
            outcome: Record | str = _record(finished, job.course)
        except RlkatasError as error:
            outcome = str(error)
    return outcome, [str(warning.message) for warning in caught or ()]


def _record(finished: Finished, course: Course) -> Record:
    if finished.stopped == "interrupted":
        raise KeyboardInterrupt
    monitor, history = finished.monitor, finished.monitor.run.history
    figures: dict[str, Any] = {
        "episodes": len(history),
        "steps": monitor.run.steps,
        **history.means(),
    }
    figures |= dict.fromkeys([*SCORED, "optimal"]) | (
        _scores(finished) if course.dates_optimum else {}
    )
    for name in course.measures:
        curve = monitor.measured.get(name, [math.nan])
        last = measure(name, course.measures[name], monitor.run, monitor.score)
        figures |= {name: finite(last), f"mean_{name}": finite(math.fsum(curve) / len(curve))}
    edges = bin_edges(course.length.episodes)
    curves = history.binned(edges[edges <= len(history)])
    if course.measures:
        bins = len(monitor.measured_at)
        curves = np.vstack(
            [curves[:, :bins], *(monitor.measured.get(name, []) for name in course.measures)]
        )
    return Record(figures | {"stopped": finished.stopped}, curves)


def _scores(finished: Finished) -> dict[str, Any]:
    run, score = finished.monitor.run, finished.score
    figures: dict[str, Any] = {
        "value": score.value,
        "optimal_value": score.optimal_value,
        "optimal": score.optimal,
        "steps_to_optimal": finished.monitor.steps_to_optimal,
        "value_error": value_error(run, score),
    }
    if not is_costly(run.table):
        figures |= {"greedy_return": score.greedy_return, "optimal_return": score.optimal_return}
        figures["regret"] = regret(run.table, run.history)
    return figures


def forget_table() -> None:
    reuse.forget()
    _latest_table.clear()
