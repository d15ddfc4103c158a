"""A layout as JSON, for programs that draw the pictures themselves."""

import json
from typing import Any

from rlkatas.tables.table import Table
from rlkatas_registry import blame, placement_of


def layout_of(table: Table) -> dict[str, Any] | None:
    """The layout's members, with the `places` and `pieces` of the states in `shown`, or None."""
    with blame(f"The layout of {table.name}"):
        placement = placement_of(table.rules)
        return None if placement is None else dict(json.loads(json.dumps(placement.summary())))
