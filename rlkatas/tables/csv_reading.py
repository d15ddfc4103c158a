"""Read a CSV file of transitions, with its columns in any order."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from rlkatas.base.files import PathLike
from rlkatas.base.options import GAMMA, MAX_STEPS
from rlkatas.base.spreadsheets import Line, heading, lines_in, read_text
from rlkatas_registry import Outcome, Parameter, Range, RlkatasError

SETTING = re.compile(r"#?\s*(gamma|discount|max[ _-]steps|start)\b[\s:=,;]*(.*)", re.IGNORECASE)
COLUMNS = ("state", "action", "probability", "next_state", "reward", "terminated")
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]$|N/A$)")  # and not a spreadsheet's error, such as #REF!
PROBABILITY = Parameter("the start's probability", (float,), range=Range(0, 1))
FIELDS = {
    name: Parameter(name, (kind,))
    for name, kind in (("probability", float), ("reward", float), ("terminated", bool))
}


class Transitions(NamedTuple):
    """States and actions are whole numbers where they are written so, and otherwise text."""

    rows: dict[tuple[Any, Any], list[Outcome]]
    starts: dict[Any, float]
    settings: dict[str, Any]


def read_transitions(path: PathLike) -> Transitions:
    """Lines above the header are titles, unless they give a setting or a start."""
    lines = lines_in(read_text(path), path)
    headings = (set(map(heading, line.cells)) for line in lines)
    top = next((n for n, cells in enumerate(headings) if len(cells & set(COLUMNS)) > 1), 0)
    names = list(map(heading, lines[top].cells)) if lines else []
    if any(names.count(column) != 1 for column in COLUMNS):
        raise RlkatasError(
            f"{path}, line {lines[top].number if lines else 1}: expected a header with the columns "
            f"{','.join(COLUMNS)}, each once."
        )
    found, spellings = Transitions({}, {}, {}), _Spellings()
    for place, line in enumerate(lines):
        try:
            if place > top and not COMMENT.match(line.cells[0]):
                _add_row(found, dict(zip(names, line.cells, strict=False)), spellings)
            elif place != top:
                _add_setting(found, line, spellings)
        except RlkatasError as error:
            raise RlkatasError(f"{path}, line {line.number}: {error}") from None
    if not found.rows:
        raise RlkatasError(f"{path} has a header but no rows.")
    _refuse_stray_names(path, found)
    unweighted = [state for state, chance in found.starts.items() if chance < 0]
    left = 1 - sum(chance for chance in found.starts.values() if chance > 0)
    found.starts.update({state: left / len(unweighted) for state in unweighted})
    return found


def _refuse_stray_names(path: PathLike, found: Transitions) -> None:
    """Among numbered states, a word that nothing leads to is a spoiled cell."""
    states = dict.fromkeys(state for state, _ in found.rows)
    entered = {outcome.next_state for row in found.rows.values() for outcome in row}
    strays = [
        s for s in states if isinstance(s, str) and s not in entered and s not in found.starts
    ]
    if strays and any(isinstance(state, int) for state in states):
        raise RlkatasError(
            f"{path} has numbered states and also {strays[0]!r}, which nothing leads to. Mend it, "
            f"or put the line start,{strays[0]} above the header."
        )


class _Spellings(dict[str, str]):
    """Names that differ only in letter case are one name, spelled as it first was."""

    def __init__(self) -> None:
        self.of_rows: dict[str, str] = {}  # each state's spelling in the column of states

    def label(self, cell: str, column: str) -> int | str:
        if not cell:
            raise RlkatasError(f"{column} is empty.")
        with suppress(ValueError):
            if float(cell).is_integer():  # numpy writes 1 as 1.0e+00
                return int(Decimal(cell))
        return self.setdefault(cell.lower(), cell)


def _add_row(found: Transitions, cells: dict[str, str], spellings: _Spellings) -> None:
    state, action, next_state = (
        spellings.label(cells.get(c, ""), c) for c in ("state", "action", "next_state")
    )
    if (
        isinstance(state, str)
        and spellings.of_rows.setdefault(state, cells["state"]) != cells["state"]
    ):
        raise RlkatasError(
            f"{cells['state']!r} and {spellings.of_rows[state]!r} both have rows, and differ "
            "only in letter case. Spell them alike if they are one state, or else rename one."
        )
    if fraction := re.fullmatch(r"(\d+)\s*/\s*([1-9]\d*)", cells.get("probability", "")):
        cells["probability"] = repr(int(fraction[1]) / int(fraction[2]))
    cells["terminated"] = str(spellings.label(cells.get("terminated", ""), "terminated"))
    probability, reward, terminated = (
        field.check(cells.get(name, "")) for name, field in FIELDS.items()
    )
    found.rows.setdefault((state, action), []).append(
        Outcome(probability, next_state, reward, terminated)
    )


def _add_setting(found: Transitions, line: Line, spellings: _Spellings) -> None:
    if not (setting := SETTING.fullmatch(";".join(filter(None, line.cells)))):
        return
    name, values = heading(setting[1]), [value.strip() for value in setting[2].split(";")]
    if name == "start":
        if len(values) > 2:
            raise RlkatasError("give one start on a line: the state, and perhaps its probability.")
        found.starts[spellings.label(values[0], "start")] = (
            PROBABILITY.check(values[1]) if values[1:] else -1
        )
    elif name == "max_steps":
        found.settings[name] = MAX_STEPS.check(setting[2])
    else:
        found.settings["gamma"] = GAMMA.check(setting[2].replace(",", "."))
