"""Which tools a table's size calls for. The size alone decides, so a table has one answer."""

from functools import cache
from importlib.util import find_spec

from rlkatas.engines import why_no_numba
from rlkatas.tables.table import Table

FEW_STATES = 600  # up to here numpy alone is quicker than importing anything else


def is_small(table: Table) -> bool:
    return table.n_states <= FEW_STATES


@cache
def has_scipy() -> bool:
    """A browser has numpy alone."""
    return find_spec("scipy") is not None


def uses_numba(table: Table) -> bool:
    return not is_small(table) and not why_no_numba()
