"""What plugins take from the registry, so that they need only `from rlkatas import ...`."""

from rlkatas_registry import (
    Agent,
    Cell,
    Environment,
    Exercise,
    Layout,
    Outcome,
    Point,
    Range,
    RlkatasError,
    RlkatasWarning,
    Task,
    hookimpl,
)

__all__ = [
    "Agent",
    "Cell",
    "Environment",
    "Exercise",
    "Layout",
    "Outcome",
    "Point",
    "Range",
    "RlkatasError",
    "RlkatasWarning",
    "Task",
    "hookimpl",
]
