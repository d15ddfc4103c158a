"""Tables whose states and actions have labels: dicts, data frames and rows of text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats
from rlkatas.base.spreadsheets import Line, heading
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

ARROWS = {
    "←": "left",
    "→": "right",
    "↑": "up",
    "↓": "down",
    "<": "left",
    ">": "right",
    "^": "up",
    "v": "down",
}
COMPASS = {"left": "west", "right": "east", "up": "north", "down": "south"}
NO_VALUE = ("", "nan", "na", "n/a", "none", "null", "-")


class Labels:
    """Finds the state or action that a label stands for."""

    def __init__(self, table: Table, source: str) -> None:
        self.table, self.source = table, source
        natural = () if isinstance(table.states, range) else table.states
        self._states = {_bare(state): number for number, state in enumerate(natural)}
        self._actions = [_bare(name) for name in table.actions]

    def state(self, label: object) -> int | None:
        """By its own value if it has one, by number, or by the parts that it encodes."""
        text = _bare(label)
        if text in self._states or (self._states and isinstance(self.table.states[0], int)):
            return self._states.get(text)
        parts = [int(part) for part in text.split(",")] if re.fullmatch(r"\d+(,\d+)*", text) else []
        rules: Any = self.table.env
        if len(parts) > 1 and hasattr(rules, "decode"):
            shape = grid_shape(self.table) or ()
            is_inside = len(parts) == len(shape) and all(map(int.__lt__, parts, shape))
            return int(np.ravel_multi_index(parts, shape)) if is_inside else None
        return parts[0] if len(parts) == 1 and parts[0] < self.table.n_states else None

    def action(self, label: object) -> int | None:
        """By name, by number, by an arrow, or by the letters that begin one name alone."""
        text = _bare(label)
        text = ARROWS.get(text, text)
        for name in (text, COMPASS.get(text)):
            if name in self._actions:
                return self._actions.index(name)
        if numbered := re.fullmatch(r"(?:q|a|action)?(\d+)", text):
            return int(numbered[1]) if int(numbered[1]) < len(self._actions) else None
        begun = [n for n, name in enumerate(self._actions) if text and name.startswith(text)]
        return begun[0] if len(begun) == 1 else None

    def columns(self, labels: Sequence[object]) -> list[int]:
        """Each action's column: by the labels if they name all the actions, and else in order."""
        found = [self.action(label) for label in labels]
        if len(set(found) - {None}) == len(labels) == self.table.n_actions:
            return [found.index(action) for action in range(len(labels))]
        named = [
            (n, a)
            for n, a in enumerate(found)
            if a is not None and _bare(labels[n]) == self._actions[a]
        ]
        if len(labels) == self.table.n_actions and any(n != a for n, a in named):
            raise RlkatasError(
                f"{self.source} has the columns {', '.join(map(str, labels))}, whose order is "
                f"unclear. Name them {', '.join(self.table.actions)}."
            )
        return list(range(len(labels)))

    def unknown(self, kind: str, label: object) -> RlkatasError:
        return RlkatasError(
            f"{self.source} has the {kind} {label!r:.60}, and {self.table.title} has none such."
        )


def grid_shape(table: Table) -> tuple[int, ...] | None:
    """The sizes of the parts that a state's number is made of, such as rows and columns."""
    decode = getattr(table.env, "decode", None)
    last = decode(table.n_states - 1) if decode else None
    if not (decode and isinstance(last, tuple) and all(isinstance(part, int) for part in last)):
        return None
    shape, some = (
        tuple(part + 1 for part in last),
        range(0, table.n_states, table.n_states // 50 + 1),
    )
    is_in_order = np.prod(shape) == table.n_states and all(
        np.unravel_index(s, shape) == decode(s) for s in some
    )
    return shape if is_in_order else None


def from_mapping(labels: Labels, given: Mapping[Any, Any]) -> Floats:
    """From {state: row}, {state: {action: value}}, {(state, action): value} or {state: action}.

    What is left out of a Q-table is 0, as in the `defaultdict` that most are.
    """
    table, items = labels.table, list(given.values())
    is_nested = bool(items) and all(isinstance(item, Mapping) for item in items)
    if (
        is_nested
        and len(given) == table.n_actions
        and any(labels.action(k) is None for item in items for k in item)
    ):
        given = {
            (state, action): q for action, column in given.items() for state, q in column.items()
        }  # by column
    elif is_nested:
        given = {(state, action): q for state, row in given.items() for action, q in row.items()}
    q, policy = np.zeros((table.n_states, table.n_actions)), np.full(table.n_states, np.nan)
    for key, item in given.items():
        if (state := None if is_nested else labels.state(key)) is not None:
            if np.ndim(item) == 0:
                policy[state] = _action_or_number(labels, item)
            elif np.shape(item) == (table.n_actions,):
                q[state] = item
            else:
                raise RlkatasError(
                    f"{labels.source} has {np.size(item)} values for the state {key}, but "
                    f"{table.title} has {table.n_actions} actions."
                )
            continue
        where, _, what = (
            (key[0], "", key[1])
            if isinstance(key, tuple) and len(key) == 2
            else _bare(key).rpartition(",")
        )
        if (state := labels.state(where)) is None:
            raise labels.unknown("state", where or key)
        if (action := labels.action(what)) is None:
            raise labels.unknown("action", what)
        q[state, action] = np.nan if item is None else item
    return q if np.isnan(policy).all() else policy


def from_lines(labels: Labels, lines: list[Line]) -> Floats:
    """From rows of text, with or without titles, a header and a column of states."""
    table, header = labels.table, None
    width = max(len(line.cells) for line in lines[-2:])
    while lines and not _is_data(labels, lines[0].cells, width):
        header, lines = [cell for cell in lines[0].cells if cell != "#"], lines[1:]
    rows = [line.cells + [""] * (width - len(line.cells)) for line in lines]
    if (
        rows
        and rows[0][-table.n_actions :] == list(map(str, range(table.n_actions)))
        and (len(rows) == table.n_states + 1 or not rows[0][0])
    ):
        header, rows, lines = rows[0], rows[1:], lines[1:]  # as pandas numbers its columns
    elif len(rows) == table.n_states + 1 and rows[0] in (["", "0"], ["0"]):
        rows, lines = rows[1:], lines[1:]
    names = list(map(heading, header or ()))
    if names[-3:-1] == ["state", "action"]:
        return from_mapping(
            labels,
            {
                (r[-3], r[-2]): _number(labels, r[-1], n)
                for r, (n, _) in zip(rows, lines, strict=True)
            },
        )
    is_indexed = width in (2, table.n_actions + 1) and _is_index(
        labels, [row[0] for row in rows], names, width
    )
    if ragged := [
        line
        for line in lines
        if len(line.cells) > width or (len(line.cells) < width and not is_indexed)
    ]:
        raise RlkatasError(
            f"{labels.source}, line {ragged[0].number}: this row has {len(ragged[0].cells)} cells, "
            f"but others have {width}."
        )
    found = np.array(
        [
            [_number(labels, cell, n) for cell in row[is_indexed:]]
            for row, (n, _) in zip(rows, lines, strict=True)
        ]
    )
    if header and found.ndim == 2 and found.shape[1] == table.n_actions <= len(header):
        found = found[:, labels.columns(header[-table.n_actions :])]
    if found.ndim == 2 and found.shape[1] == 1 < table.n_actions:
        found = found[:, 0]
    if is_indexed and len(found) <= table.n_states:
        return from_mapping(labels, {row[0]: item for row, item in zip(rows, found, strict=True)})
    return found


def _is_index(labels: Labels, column: list[str], names: list[str], width: int) -> bool:
    if width == labels.table.n_actions and names[:1] not in ([""], ["state"]):
        return False
    if grid_shape(labels.table) == (len(column), width):
        return names[:1] in ([""], ["state"])
    is_count = column == list(map(str, range(len(column))))
    states = set(map(labels.state, column))
    return is_count or (None not in states and len(states) == len(column))


def _is_data(labels: Labels, cells: list[str], width: int) -> bool:
    """Titles and headers are short or wordy. A policy may be of words too, if they are actions."""
    if len(cells) < width or cells[0].startswith("#") or (width > 1 and not any(cells[1:])):
        return False
    if all(_as_float(cell) is not None for cell in cells[width > 1 :]):
        return True
    actions = [
        labels.action(cell)
        for cell in cells[width == 2 :]
        if cell.lower() not in (*NO_VALUE, "h", "g")
    ]
    is_header = len(set(actions)) == labels.table.n_actions and (
        width > 2 or not labels.state(cells[0])
    )
    return None not in actions and not (is_header and width >= labels.table.n_actions)


def _number(labels: Labels, cell: str, line: int) -> float:
    if (found := _as_float(cell)) is None and (found := labels.action(cell)) is None:
        if cell.lower() in ("h", "g"):  # a hole or the goal, in a policy that is drawn as its map
            return np.nan
        raise RlkatasError(
            f"{labels.source}, line {line}: {cell!r} is neither a number nor an action."
        )
    return found


def _action_or_number(labels: Labels, item: Any) -> float:
    if not isinstance(item, str):
        return np.nan if item is None else float(item)
    if (action := labels.action(item)) is None:
        raise labels.unknown("action", item)
    return action


def _as_float(cell: str) -> float | None:
    try:
        return np.nan if cell.lower() in NO_VALUE else float(cell)
    except ValueError:
        return None


def _bare(label: object) -> str:
    """As in "2,0" for (2, 0), however it was written."""
    text = re.sub(r"np\.\w+|[\s()\[\]'\"_-](?<!(?<![a-z])-)", "", str(label).lower())
    return re.sub(r"(?<=\d)\.0+\b", "", text)
