"""Read whatever a user has as a policy."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from rlkatas.base.arrays import Policy
from rlkatas.base.spreadsheets import Line
from rlkatas.foreign.dicts import from_mapping
from rlkatas.foreign.labels import Labels
from rlkatas.foreign.rows import from_lines
from rlkatas.foreign.shapes import fitted
from rlkatas.solver.policies import as_policy
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError


def read_policy(table: Table, given: Any, source: str = "The policy") -> Policy:
    """From a policy or Q-table: an array, a dict, a data frame, rows of text or named arrays."""
    labels = Labels(table, source)
    if hasattr(given, "to_dict") and hasattr(given, "index"):  # from pandas
        given = given.to_dict("split") if hasattr(given, "columns") else given.to_dict()
    try:
        if isinstance(given, Mapping) and given.keys() == {"columns", "index", "data"}:
            given = _as_lines(**given)
        if isinstance(given, Mapping):
            if _holds_arrays(labels, given):
                return _the_one_that_fits(table, given, source)
            given = from_mapping(labels, given)
        elif isinstance(given, list) and given and isinstance(given[0], Line):
            given = from_lines(labels, given)
        elif (
            isinstance(given, list)
            and given
            and all(isinstance(item, Mapping | str) for item in given)
        ):
            given = from_mapping(labels, _by_state(given))
        array = np.array(given)
        array = np.array(given, float) if array.dtype == object and array.ndim else array  # None
    except RlkatasError:
        raise
    except (TypeError, ValueError) as error:
        raise RlkatasError(f"{source} is not a rectangular array of numbers.") from error
    array = fitted(table, array, source) if array.dtype.kind in "biuf" else array
    return as_policy(table, array, source, values_too=True)


def _as_lines(columns: list[Any], index: list[Any], data: list[list[Any]]) -> list[Line]:
    """A data frame's cells, as its CSV file would have them."""
    rows = [["", *columns], *([label, *row] for label, row in zip(index, data, strict=True))]
    return [Line(number, list(map(str, row))) for number, row in enumerate(rows, start=1)]


def _by_state(records: list[Any]) -> dict[Any, Any]:
    """Rows such as {"left": 0.5, ...}, in the order of the states unless each names its own."""
    if isinstance(records[0], str):
        return dict(enumerate(records))
    rows = ({str(key).lower(): item for key, item in record.items()} for record in records)
    return {row.pop("state", number): row for number, row in enumerate(rows)}


def _holds_arrays(labels: Labels, given: Mapping[Any, Any]) -> bool:
    """Whether its keys are names such as "q_table", and not states or actions."""
    is_by_action = len(given) == labels.table.n_actions and None not in map(labels.action, given)
    return not is_by_action and all(
        isinstance(k, str) and re.fullmatch(r"[A-Za-z_][\w .-]*", k) and labels.state(k) is None
        for k in given
    )


def _the_one_that_fits(table: Table, arrays: Mapping[str, Any], source: str) -> Policy:
    if len(arrays) == 1:
        return read_policy(table, next(iter(arrays.values())), source)
    found, refusals = {}, []
    for name, array in arrays.items():
        try:
            found[name] = read_policy(table, array, f"{name} in {source}")
        except RlkatasError as error:
            likelihood = array.ndim if isinstance(array, np.ndarray) else name[0] in "qQ"
            refusals.append((likelihood, str(error)))
    if not found:
        raise RlkatasError(max(refusals)[1] if refusals else f"{source} is empty.")
    first, *others = found.values()
    if any(not np.array_equal(first, other) for other in others):
        raise RlkatasError(
            f"{source} holds several policies or Q-tables that differ: {', '.join(found)}. "
            "Save the one that you mean by itself."
        )
    return first
