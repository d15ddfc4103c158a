"""Run a loop and a plugin's methods: interpreted, or compiled by numba from the same source."""

from rlkatas.engines.engine import Engine, Mode, falling_back
from rlkatas.engines.errors import EngineError
from rlkatas.engines.machine_code import can_compile, why_no_numba

__all__ = ["Engine", "EngineError", "Mode", "can_compile", "falling_back", "why_no_numba"]
