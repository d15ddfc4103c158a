"""Keep each finished run on disk at once, so that memory stays flat and a sweep can resume."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from rlkatas.engines import can_compile
from rlkatas.engines.digest import Digest
from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.course import Course
from rlkatas.runner.run import CURVES
from rlkatas.sweeps.one_run import Record
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

VERSION = 2


class Store:
    """An SQLite file of records by key and seed. With no path it is temporary."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        with self._explaining_errors():
            self._database = sqlite3.connect(path or "", isolation_level=None, timeout=30)
            [found] = self._database.execute("PRAGMA user_version").fetchone()
            if found > VERSION:
                raise RlkatasError(f"{path} has format version {found}. Upgrade rlkatas to use it.")
            self._database.executescript(
                f"""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                PRAGMA user_version = {VERSION};
                CREATE TABLE IF NOT EXISTS runs
                    (key TEXT, seed TEXT, figures TEXT, curves BLOB, PRIMARY KEY (key, seed));
                """
            )
            if not path:  # nothing has to survive, so one transaction serves for all
                self._database.execute("BEGIN")

    def seeds(self, key: str) -> set[int]:
        return {int(seed) for [seed] in self._query("SELECT seed FROM runs WHERE key = ?", key)}

    def put(self, key: str, seed: int, record: Record) -> None:
        row = key, str(seed), json.dumps(record.figures), record.curves.astype("<f8").tobytes()
        self._query("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", *row)

    def get(self, key: str, seed: int, n_curves: int = len(CURVES)) -> Record | None:
        query = "SELECT figures, curves FROM runs WHERE key = ? AND seed = ?"
        if not (rows := self._query(query, key, str(seed))):
            return None
        [row] = rows
        figures, curves = json.loads(row[0]), np.frombuffer(row[1], "<f8")
        if "value" not in figures:  # format 1, in which every task was undiscounted
            figures |= {"value": None, "optimal_value": None}
            figures["mean_discounted_return"] = figures["mean_return"]
            curves = curves.reshape(3, -1)[[0, 1, 2, 2]]
        return Record(figures, curves.reshape(n_curves, -1))

    def close(self) -> None:
        self._database.close()

    def _query(self, sql: str, *values: object) -> list[Any]:
        with self._explaining_errors():
            return self._database.execute(sql, values).fetchall()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            advice = "Move it away to begin afresh."
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                then = "run this again: finished runs are kept" if self._path else "use --out"
                advice = f"If the disk is full, make room, and {then}."
            name = self._path or "the sweep's temporary file"
            raise RlkatasError(f"Cannot use {name}: {error}. {advice}") from error


def table_key(table: Table) -> str:
    """Changes with any number of the table, its step limit or its gamma."""
    digest = hashlib.sha256(repr((table.n_actions, table.max_steps, table.gamma)).encode())
    for array in (
        table.indptr,
        table.probability,
        table.next_state,
        table.reward,
        table.terminated,
        table.penalty,
        table.start_probability,
        table.start_state,
        table.noise,
    ):
        digest.update(b"" if array is None else np.ascontiguousarray(array).data)
    return digest.hexdigest()[:24]


def code_key(agent: type, course: Course) -> str:
    """Changes with the agent's code, the kit's version, the run's length or what is measured."""
    may_compile = course.engine != "python" and can_compile(agent)
    asked = repr(course.length), course.dates_optimum, course.measures, may_compile
    return str(Digest(agent, version("rlkatas"), np.__version__, asked))


def agent_key(agent: Recipe, of_code: str) -> str:
    """Changes with the code, the parameters, or a file that one of them names."""
    paths = (value for value in agent.params.values() if isinstance(value, str | Path))
    files = [Path(path).read_bytes() for path in paths if os.path.isfile(path)]  # noqa: PTH113
    return str(Digest(of_code, sorted(agent.params.items()), files))
