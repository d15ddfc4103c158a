"""Helpers for plugins that add commands or katas. docs/contracts.md describes them."""

from rlkatas.base.files import back_up, write_text
from rlkatas.base.terminal import screen
from rlkatas.base.wording import columns, number
from rlkatas_registry import Registry, explain, unknown

__all__ = ["Registry", "back_up", "columns", "explain", "number", "screen", "unknown", "write_text"]
