"""Match the labels that people give to states and actions."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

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


class Labels:
    """Finds the state or action that a label stands for."""

    def __init__(self, table: Table, source: str) -> None:
        self.table, self.source = table, source
        natural = () if isinstance(table.states, range) else table.states
        self._states = {bare(state): number for number, state in enumerate(natural)}
        self._exact_states = {str(state): number for number, state in enumerate(natural)}
        self._actions = [bare(name) for name in table.actions]

    @cached_property
    def grid(self) -> tuple[int, ...]:
        return grid_shape(self.table) or ()

    def state(self, label: object) -> int | None:
        """By its own value if it has one, by number, or by the parts that it encodes."""
        if str(label) in self._exact_states:  # as "a" and "A" may be two states
            return self._exact_states[str(label)]
        text = bare(label)
        if text in self._states or (self._states and isinstance(self.table.states[0], int)):
            return self._states.get(text)
        text = re.sub(r"^s(tate)?(?=\d)", "", text)
        parts = [int(part) for part in text.split(",")] if re.fullmatch(r"\d+(,\d+)*", text) else []
        rules: Any = self.table.env
        if len(parts) > 1 and hasattr(rules, "decode"):
            shape = self.grid
            is_inside = len(parts) == len(shape) and all(map(int.__lt__, parts, shape))
            return int(np.ravel_multi_index(parts, shape)) if is_inside else None
        return parts[0] if len(parts) == 1 and parts[0] < self.table.n_states else None

    def action(self, label: object) -> int | None:
        """By name, by number, by an arrow, or by the letters that begin one name alone."""
        text = bare(label).strip("#,")
        text = ARROWS.get(text, text)
        for name in (text, COMPASS.get(text), re.sub(r"^(q|action|value)+|(q|value)+$", "", text)):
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
        mentions = [
            [a for a, name in enumerate(self._actions) if name in bare(label)] for label in labels
        ]
        if len(labels) == self.table.n_actions and any(
            named and n not in named for n, named in enumerate(mentions)
        ):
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


def bare(label: object) -> str:
    """As in "2,0" for (2, 0), however it was written."""
    text = re.sub(r"np\.\w+|[\s()\[\]'\"_-](?<!(?<![a-z])-)", "", str(label).lower())
    text = re.sub(r"\bfalse\b", "0", re.sub(r"\btrue\b", "1", text))
    return re.sub(r"(?<=\d)\.0+\b", "", text)
