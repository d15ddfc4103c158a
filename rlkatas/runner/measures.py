"""Figures that compare a run with the exact answer, and those that users add."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.base.options import EPISODES
from rlkatas.runner.run import CURVES, History, Run
from rlkatas.solver import graph
from rlkatas.solver.limited import best_return
from rlkatas.solver.scores import Score, finite
from rlkatas.tables.table import Table, per_table
from rlkatas_registry import Agent, RlkatasError, blame, unknown

Measure = Callable[[Agent, Table], float]
"""A user's own: any number that can be worked out from the agent as it stands."""
Measures = str | Iterable[str | Measure] | Mapping[str, Measure]

EXACT = ("value", "value_error", "regret")
POINTS = 200  # on a curve


def checked_measures(given: Measures) -> dict[str, Measure | None]:
    """By name: the user's function, or None for one of EXACT."""
    if isinstance(given, Mapping):
        found: dict[str, Any] = dict(given)
    else:
        items = [given] if isinstance(given, str) else given
        found = {
            getattr(m, "__name__", str(m).strip().replace("-", "_")): m if callable(m) else None
            for m in items
        }
    for name, measure in found.items():
        if not callable(measure) and name not in EXACT:
            raise unknown("measure", name, EXACT)
        if callable(measure) and name in (
            *EXACT,
            *CURVES,
            "seed",
            "episodes",
            "optimal",
            "stopped",
        ):
            raise RlkatasError(f"A measure of your own cannot be called {name}. Rename it.")
    return found


def measure(name: str, own: Measure | None, run: Run, score: Callable[[], Score]) -> float:
    """The figure as the run stands, or NaN if it has none."""
    if own:
        with blame(f"The measure {name}"):
            return float(own(run.agent, run.table))
    if name == "regret":
        found = regret(run.table, run.history)
    else:
        found = score().objective if name == "value" else value_error(run, score())
    return math.nan if found is None else found


def estimates(run: Run) -> Floats | None:
    """The agent's `values()`, if it offers them."""
    if not callable(getattr(run.agent, "values", None)):
        return None
    with blame(f"The agent {run.name}"):
        if (given := run.agent.values()) is None:
            return None
        values = np.asarray(given, float)
    if values.shape != (run.table.n_states,):
        raise RlkatasError(
            f"values() of the agent {run.name} has shape {values.shape}, and not one value for "
            f"each of the {run.table.n_states:,} states."
        )
    return values


def value_error(run: Run, score: Score) -> float | None:
    """The root mean square distance of `values()` from its policy's, over the states in play."""
    if (values := estimates(run)) is None:
        return None
    with np.errstate(invalid="ignore", over="ignore"):
        return finite(root_mean_square((values - score.values)[in_play(run.table)]))


def regret(table: Table, history: History) -> float | None:
    """What the episodes earned less than the best behaviour would have, on average, in all."""
    best = best_return(table, table.gamma)
    return finite(len(history) * best - float(history.discounted_returns.sum()))


def root_mean_square(numbers: Floats) -> float:
    return math.sqrt(np.square(numbers).mean())


@per_table
def in_play(table: Table) -> Flags:
    return graph.reachable(table)


@functools.cache
def bin_edges(episodes: int | None) -> Ints:
    """Even bins for a set number of episodes. Otherwise they widen, to suit runs of any length."""
    if episodes:
        return np.linspace(0, episodes, min(episodes, POINTS) + 1).round().astype(int)
    assert EPISODES.range
    return np.append(0, np.unique(np.geomspace(1, EPISODES.range.high, 2 * POINTS).astype(int)))
