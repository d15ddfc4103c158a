"""Helpers for plugins that add commands or katas. docs/contracts.md describes them."""

from rlkatas.base.files import back_up, destination, replacing, write_text
from rlkatas.base.spreadsheets import safe_cell
from rlkatas.base.terminal import screen
from rlkatas.base.wording import columns, number
from rlkatas.tables.csv_reading import read_transitions
from rlkatas_registry import Registry, check_parameters, explain, unknown

__all__ = [
    "Registry",
    "back_up",
    "check_parameters",
    "columns",
    "destination",
    "explain",
    "number",
    "read_transitions",
    "replacing",
    "safe_cell",
    "screen",
    "unknown",
    "write_text",
]
