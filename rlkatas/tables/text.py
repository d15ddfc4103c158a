"""A table as CSV: one line per transition."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rlkatas.base.files import PathLike
from rlkatas.tables.table import Table
from rlkatas_registry import Outcome, Parameter, RlkatasError

COLUMNS = ("state", "action", "probability", "next_state", "reward", "terminated")
Row = tuple[int, int, float, int, float, bool]
BLOCK = 60_000


def transitions(table: Table, state: int | None = None) -> Iterator[Row]:
    """Each legal transition of the table, or of one state, with the fields in COLUMNS."""
    bounds = [0, table.n_states] if state is None else [state, state + 1]
    begin, end = table.indptr[np.array(bounds) * table.n_actions]
    columns = (table.probability, table.next_state, table.reward, table.terminated)
    for low in range(begin, end, BLOCK):
        entries = np.arange(low, min(low + BLOCK, end), dtype=table.indptr.dtype)
        rows = table.row_of(entries)
        if table.legal is not None:
            entries, rows = entries[table.legal.flat[rows]], rows[table.legal.flat[rows]]
        fields = [*np.divmod(rows, table.n_actions), *(column[entries] for column in columns)]
        yield from zip(*(field.tolist() for field in fields), strict=True)


def csv_lines(table: Table, state: int | None = None) -> Iterator[str]:
    """The header and the transitions. Numbers keep every digit, so the text reads back exactly."""
    yield ",".join(COLUMNS) + "\n"
    for before, action, chance, next_state, reward, terminated in transitions(table, state):
        yield f"{before},{action},{_exact(chance)},{next_state},{_exact(reward)},{terminated:d}\n"


def read_rows(path: PathLike) -> dict[tuple[int, int], list[Outcome]]:
    """The outcomes by (state, action) in a CSV file with the columns in COLUMNS, in any order."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise RlkatasError(f"Cannot read {path} as UTF-8 text: {error}") from error
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    stripped = ([cell.strip().lower() for cell in line] for line in reader)
    lines = (line for line in stripped if any(line))
    header = [cell.replace(" ", "_").replace("-", "_") for cell in next(lines, [])]
    if any(header.count(column) != 1 for column in COLUMNS):
        raise RlkatasError(
            f"{path}, line {reader.line_num or 1}: expected a header with the columns "
            f"{','.join(COLUMNS)}, each once."
        )
    rows: dict[tuple[int, int], list[Outcome]] = {}
    for line in lines:
        cells = dict(zip(header, line, strict=False))
        try:
            state, action, chance, next_state, reward, terminated = (
                _cell(cells, c) for c in COLUMNS
            )
        except RlkatasError as error:
            raise RlkatasError(f"{path}, line {reader.line_num}: {error}") from None
        outcome = Outcome(chance, int(next_state), reward, bool(terminated))
        rows.setdefault((int(state), int(action)), []).append(outcome)
    if not rows:
        raise RlkatasError(f"{path} has a header but no rows.")
    return rows


def _cell(cells: dict[str, str], column: str) -> float:
    kind = {"probability": float, "reward": float, "terminated": bool}.get(column, int)
    return float(Parameter(column, (kind,)).check(cells.get(column, "")))


def _exact(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")
