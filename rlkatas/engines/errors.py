"""The ways in which a fast engine gives up. None of them gives a wrong answer."""

from rlkatas_registry import RlkatasError


class NotCompilableError(Exception):
    """Says why a plugin can only be interpreted."""


class PythonDiffersError(ArithmeticError):
    """Compiled code has met a case in which Python would compute something else."""


class EngineError(RlkatasError):
    """A fast engine stopped in mid-step, so the job must begin again on a plainer one."""
