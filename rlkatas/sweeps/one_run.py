"""One run of a sweep, boiled down to a record of fixed size. This is what workers call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlkatas.arrays import Floats, Ints
from rlkatas.options import EPISODES, EngineChoice, Length
from rlkatas.plugins import Recipe
from rlkatas.runner.stopping import Monitor
from rlkatas.runner.trainee import new_trainee
from rlkatas.runner.training import run_training
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

POINTS = 200  # on a curve


@dataclass(frozen=True)
class Job:
    table: Table
    table_key: str
    agent: Recipe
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


def run_one(job: Job, report: Callable[[float], None]) -> Record | str:
    """The run's record, or why it failed."""
    if job.table_key not in _latest_table:
        _latest_table.clear()
    table = _latest_table.setdefault(job.table_key, job.table)

    def watch(monitor: Monitor) -> None:
        report(monitor.run.episodes / job.length.episodes if job.length.episodes else 0.0)

    try:
        trainee = new_trainee(job.agent, table, job.seed)
        training = run_training(table, trainee, job.length, job.engine, watch, True, job.runs_after)
    except RlkatasError as error:
        return str(error)
    if training.stopped == "interrupted":
        raise KeyboardInterrupt
    figures = {
        "episodes": training.episodes,
        "steps": training.steps,
        **training.history.means(),
        "value": training.value,
        "optimal_value": training.optimal_value,
        "greedy_return": training.greedy_return,
        "optimal_return": training.optimal_return,
        "optimal": training.optimal,
        "steps_to_optimal": training.steps_to_optimal,
        "stopped": training.stopped,
    }
    edges = bin_edges(job.length.episodes)
    return Record(figures, training.history.binned(edges[edges <= training.episodes]))


def forget_table() -> None:
    _latest_table.clear()


def bin_edges(episodes: int | None) -> Ints:
    """Even bins for a set number of episodes. Otherwise they widen, to suit runs of any length."""
    if episodes:
        return np.linspace(0, episodes, min(episodes, POINTS) + 1).round().astype(int)
    assert EPISODES.range
    return np.append(0, np.unique(np.geomspace(1, EPISODES.range.high, 2 * POINTS).astype(int)))
