"""Run a loop and a plugin's methods: interpreted, or compiled by numba from the same source."""

from rlkatas.engines.engine import Engine
from rlkatas.engines.program import can_compile, has_numba

__all__ = ["Engine", "can_compile", "has_numba"]
