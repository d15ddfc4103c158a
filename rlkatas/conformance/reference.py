"""Compare a table with one that is known to be right."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlkatas.base.files import PathLike
from rlkatas.base.wording import significant
from rlkatas.solver import graph
from rlkatas.tables.csv_reading import read_transitions
from rlkatas.tables.rules import TOLERANCE
from rlkatas.tables.table import Table
from rlkatas.tables.text import transitions
from rlkatas_registry import Outcome, RlkatasError

Reference = Table | PathLike | Mapping[int, Mapping[int, Sequence[Any]]]
"""Another table, a CSV file such as `rlkatas table` prints, or a Gymnasium `P`."""

Rows = dict[tuple[int, int], list[Outcome]]


@dataclass(frozen=True)
class Difference:
    """A row in which a table departs from its reference."""

    state: int
    action: int
    expected: list[Outcome]
    found: list[Outcome]


def differences(table: Table, reference: Reference) -> Iterator[Difference]:
    """The rows that differ as distributions, so the order of outcomes does not matter.

    The reference may leave out states in which no agent ever has to act.
    """
    expected_rows, found_rows, needed = _rows(reference), _rows(table), graph.reachable(table)
    if strays := [
        (s, a)
        for s, a in expected_rows
        if not (0 <= s < table.n_states and 0 <= a < table.n_actions)
    ]:
        state, action = min(strays)
        raise RlkatasError(
            f"The reference has a row for state {state}, action {action}, but {table.title} has "
            f"{table.n_states:,} states and {table.n_actions} actions."
        )
    for state, action in sorted(found_rows.keys() | expected_rows.keys()):
        expected, found = (rows.get((state, action), []) for rows in (expected_rows, found_rows))
        if (expected or needed[state]) and expected != found and not _alike(expected, found):
            yield Difference(state, action, expected, found)


def in_words(outcomes: Iterable[Sequence[Any]]) -> str:
    """A row, as in "0.5 to state 3 for -1 or 0.5 to state 4 for 20 (terminated)"."""
    parts = [
        f"{chance:.10g} to state {next_state} for {reward:.10g}"
        + (" (terminated)" if terminated else "")
        for chance, next_state, reward, terminated in outcomes
    ]
    return " or ".join(parts) or "no row"


def _rows(reference: Reference) -> Rows:
    rows: Rows = defaultdict(list)
    if isinstance(reference, Table):
        for state, action, chance, next_state, reward, terminated in transitions(reference):
            rows[state, action].append(Outcome(chance, next_state, reward, terminated))
    elif isinstance(reference, Mapping):
        for state, by_action in reference.items():
            for action, outcomes in by_action.items():
                rows[state, action] = [Outcome(*outcome) for outcome in outcomes]
    else:
        rows = read_transitions(reference).rows
        for key in (
            k
            for k, row in rows.items()
            if any(type(x) is str for x in (*k, *(o.next_state for o in row)))
        ):
            raise RlkatasError(
                f"{reference} must give states and actions as numbers, and the row {key} does not."
            )
    return rows


def _alike(expected: list[Outcome], found: list[Outcome]) -> bool:
    balance: dict[tuple[int, float, bool], float] = defaultdict(float)
    for sign, outcomes in ((1, expected), (-1, found)):
        for chance, next_state, reward, terminated in outcomes:
            balance[next_state, significant(reward, 9), terminated] += sign * chance
    return all(math.fabs(left) <= TOLERANCE for left in balance.values())
