"""Q-tables and policies as rows of text."""

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.base.spreadsheets import Line, heading
from rlkatas.foreign.dicts import from_mapping, from_pairs
from rlkatas.foreign.labels import Labels
from rlkatas_registry import RlkatasError

MARKS = tuple("hgcxt#.*")
NO_VALUE = ("", "nan", "na", "n/a", "none", "null", "-")


def from_lines(labels: Labels, lines: list[Line]) -> Floats:
    """From rows of text, with or without titles, a header and a column of states."""
    if (grid := _framed_grid(labels, lines)) is not None:
        return grid
    table, width = labels.table, max(len(line.cells) for line in lines[-2:])
    header, lines = _split_header(labels, lines, width)
    if not lines:
        raise RlkatasError(f"{labels.source} has no rows of numbers or actions.")
    if width > table.n_actions and (wanted := _named_columns(labels, header, width)):
        header, width = [header[n] for n in wanted], len(wanted)
        lines = [Line(number, [row[n] for n in wanted if n < len(row)]) for number, row in lines]
    names = list(map(heading, header))
    if names[-2:] == ["state", "action"] and width == 3:  # beside pandas' own index
        lines, names, width = [Line(n, row[1:]) for n, row in lines], names[1:], 2
    is_by_pair = names[-3:-1] == ["state", "action"]
    is_indexed = width in (2, table.n_actions + 1) and _is_index(
        labels, [line.cells[0] for line in lines], names, width
    )
    for number, cells in lines:
        if len(cells) != width:
            raise RlkatasError(
                f"{labels.source}, line {number}: this row has {len(cells)} cells, but others "
                f"have {width}."
            )
    if (
        is_by_pair and len({row[-3] for _, row in lines}) == len(lines) > 1
    ):  # a policy and its values
        return from_mapping(labels, {row[-3]: row[-2] for _, row in lines})
    if is_by_pair:
        return from_pairs(labels, {(r[-3], r[-2]): _number(labels, r[-1], n) for n, r in lines})
    found = np.array([[_number(labels, cell, n) for cell in row[is_indexed:]] for n, row in lines])
    if found.ndim == 2 and found.shape[1] == table.n_actions <= len(header):
        found = found[:, labels.columns(header[-table.n_actions :])]
    if found.ndim == 2 and found.shape[1] == 1 < table.n_actions:
        found = found[:, 0]
    if is_indexed and len(found) <= table.n_states:
        return from_mapping(labels, dict(zip((row[0] for _, row in lines), found, strict=True)))
    return found


def _framed_grid(labels: Labels, lines: list[Line]) -> Floats | None:
    """A policy in the grid's shape, with the numbers that pandas puts above and beside it."""
    height, width, *more = *labels.grid, 0, 0
    numbers = list(map(str, range(width)))
    if any(more) or len(lines) != height + 1 or lines[0].cells not in (numbers, ["", *numbers]):
        return None
    grid = np.array([[_number(labels, cell, n) for cell in row[-width:]] for n, row in lines[1:]])
    return None if (grid % 1 > 0).any() else grid


def _split_header(labels: Labels, lines: list[Line], width: int) -> tuple[list[str], list[Line]]:
    """The last line above the data, and the data."""
    table = labels.table
    top = next(
        (n for n, line in enumerate(lines) if _is_data(labels, line.cells, width)), len(lines)
    )
    header, lines = lines[top - 1].cells if top else [], lines[top:]
    first, is_one_too_many = lines[0].cells if lines else [], len(lines) == table.n_states + 1
    is_numbered = set(first[-table.n_actions :]) == set(map(str, range(table.n_actions)))
    if (is_numbered and (is_one_too_many or not first[0])) or (
        is_one_too_many and first in (["", "0"], ["0"])
    ):
        return first, lines[1:]  # as pandas numbers its columns
    return [cell for cell in header if cell != "#"], lines


def _named_columns(labels: Labels, header: list[str], width: int) -> list[int]:
    """The columns of the states and of the actions, if the header names them among others."""
    actions = [n for n, cell in enumerate(header) if labels.action(cell) is not None]
    states = [n for name in ("state", "") for n, cell in enumerate(header) if heading(cell) == name]
    numbers = sum(cell.isdigit() for cell in header)  # more than the actions would be states
    is_whole = len(header) == width and len(actions) == labels.table.n_actions >= numbers
    return states[:1] + actions if is_whole and states else []


def _is_index(labels: Labels, column: list[str], names: list[str], width: int) -> bool:
    if width == labels.table.n_actions and names[:1] not in ([""], ["state"]):
        return False
    if labels.grid == (len(column), width):
        return names[:1] in ([""], ["state"])
    is_count = column == list(map(str, range(len(column))))
    states = set(map(labels.state, column))
    return is_count or (None not in states and len(states) == len(column))


def _is_data(labels: Labels, cells: list[str], width: int) -> bool:
    """Titles and headers are short or wordy. A policy may be of words too, if they are actions."""
    if len(cells) < width or cells[0].startswith("#") or (width > 1 and not any(cells[1:])):
        return False
    figures = [cell for cell in cells[width > 1 :] if _as_float(cell) is not None]
    if len(figures) == len(cells[width > 1 :]) or {*map(str.lower, figures)} - {*NO_VALUE}:
        return True  # so that a spoiled cell in the first row is refused, and not taken for a title
    actions = [
        labels.action(cell)
        for cell in cells[width == 2 :]
        if cell.lower() not in (*NO_VALUE, *MARKS)
    ]
    is_header = len(set(actions)) == labels.table.n_actions and (
        width > 2 or not labels.state(cells[0])
    )
    return None not in actions and not (is_header and width >= labels.table.n_actions)


def _number(labels: Labels, cell: str, line: int) -> float:
    if (found := _as_float(cell)) is None and (found := labels.action(cell)) is None:
        if cell.lower() in MARKS:  # such as a hole, in a policy that is drawn as its map
            return np.nan
        raise RlkatasError(
            f"{labels.source}, line {line}: {cell!r} is neither a number nor an action."
        )
    return found


def _as_float(cell: str) -> float | None:
    try:
        return np.nan if cell.lower() in NO_VALUE else float(cell)
    except ValueError:
        return None
