"""One run of a sweep, boiled down to a record of fixed size. This is what workers call."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats, Ints
from rlkatas.base.options import EPISODES, EngineChoice, Length
from rlkatas.engines import reuse
from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.course import Course, Finished
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError, RlkatasWarning

POINTS = 200  # on a curve


@dataclass(frozen=True)
class Job:
    table: Table
    table_key: str
    agent: Recipe
    code_key: str
    seed: int
    length: Length
    engine: EngineChoice
    runs_after: int


@dataclass(frozen=True)
class Record:
    """A run's figures, and the mean of each of CURVES in each bin of episodes."""

    figures: dict[str, Any]
    curves: Floats


# The solver remembers its answers by table, and a worker gets a new copy with every job.
_latest_table: dict[str, Table] = {}


def run_one(job: Job) -> tuple[Record | str, list[str]]:
    """The run's record or why it failed, and any warnings, which a worker cannot show."""
    if job.table_key not in _latest_table:
        _latest_table.clear()
    table = _latest_table.setdefault(job.table_key, job.table)
    course = Course(job.length, job.engine, dates_optimum=True, runs_after=job.runs_after)
    with (
        reuse.same_code(job.code_key),
        warnings.catch_warnings(record=True, action="always", category=RlkatasWarning) as caught,
    ):
        try:
            finished = course.run(table, partial(seeded_agent, job.agent, table, job.seed))
            outcome: Record | str = _record(finished, job.length)
        except RlkatasError as error:
            outcome = str(error)
    return outcome, [str(warning.message) for warning in caught or ()]


def _record(finished: Finished, length: Length) -> Record:
    if finished.stopped == "interrupted":
        raise KeyboardInterrupt
    run, score = finished.monitor.run, finished.score
    figures = {
        "episodes": run.episodes,
        "steps": run.steps,
        **run.history.means(),
        "value": score.value,
        "optimal_value": score.optimal_value,
        "greedy_return": score.greedy_return,
        "optimal_return": score.optimal_return,
        "optimal": score.optimal,
        "steps_to_optimal": finished.monitor.steps_to_optimal,
        "stopped": finished.stopped,
    }
    edges = bin_edges(length.episodes)
    return Record(figures, run.history.binned(edges[edges <= run.episodes]))


def forget_table() -> None:
    reuse.forget()
    _latest_table.clear()


def bin_edges(episodes: int | None) -> Ints:
    """Even bins for a set number of episodes. Otherwise they widen, to suit runs of any length."""
    if episodes:
        return np.linspace(0, episodes, min(episodes, POINTS) + 1).round().astype(int)
    assert EPISODES.range
    return np.append(0, np.unique(np.geomspace(1, EPISODES.range.high, 2 * POINTS).astype(int)))
