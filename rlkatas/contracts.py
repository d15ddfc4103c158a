"""What plugins take from the registry, so that they need only `from rlkatas import ...`."""

from rlkatas_registry import (
    Agent,
    Environment,
    Exercise,
    Outcome,
    Range,
    Registry,
    RlkatasError,
    RlkatasWarning,
    Task,
    explain,
    hookimpl,
    unknown,
)

__all__ = [
    "Agent",
    "Environment",
    "Exercise",
    "Outcome",
    "Range",
    "Registry",
    "RlkatasError",
    "RlkatasWarning",
    "Task",
    "explain",
    "hookimpl",
    "unknown",
]
