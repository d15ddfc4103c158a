"""What plugins take from the registry, so that they need only `from rlkatas import ...`."""

from rlkatas_registry import (
    Agent,
    Environment,
    Exercise,
    Outcome,
    Range,
    RlkatasError,
    RlkatasWarning,
    Task,
    hookimpl,
)

__all__ = [
    "Agent",
    "Environment",
    "Exercise",
    "Outcome",
    "Range",
    "RlkatasError",
    "RlkatasWarning",
    "Task",
    "hookimpl",
]
