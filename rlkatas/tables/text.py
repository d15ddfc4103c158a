"""A table as CSV: one line per transition."""

from collections.abc import Iterator

import numpy as np

from rlkatas.tables.csv_reading import COLUMNS
from rlkatas.tables.table import Table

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


def _exact(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")
