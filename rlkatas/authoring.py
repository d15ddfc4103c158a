"""Helpers for plugins that add commands or katas. docs/contracts.md describes them."""

from rlkatas.base.files import back_up, write_text
from rlkatas.base.terminal import screen
from rlkatas.base.wording import columns, number
from rlkatas.tables.csv_reading import read_transitions
from rlkatas_registry import Registry, explain, unknown

__all__ = [
    "Registry",
    "back_up",
    "columns",
    "explain",
    "number",
    "read_transitions",
    "screen",
    "unknown",
    "write_text",
]
