"""The plugin contracts, the hooks that offer plugins, and their discovery."""

from rlkatas_registry.contracts import Agent, Environment, Exercise, Outcome, Task, says_compilable
from rlkatas_registry.discovery import Entry, Registry
from rlkatas_registry.errors import (
    PluginCrashError,
    RlkatasError,
    RlkatasWarning,
    blame,
    explain,
    unknown,
)
from rlkatas_registry.hooks import hookimpl
from rlkatas_registry.layouts import Cell, Layout, Point
from rlkatas_registry.parameters import Parameter, Range, check_parameters, parameters_of
from rlkatas_registry.placement import Placement, natural_of, overrides, placement_of

__all__ = [
    "Agent",
    "Cell",
    "Entry",
    "Environment",
    "Exercise",
    "Layout",
    "Outcome",
    "Parameter",
    "Placement",
    "PluginCrashError",
    "Point",
    "Range",
    "Registry",
    "RlkatasError",
    "RlkatasWarning",
    "Task",
    "blame",
    "check_parameters",
    "explain",
    "hookimpl",
    "natural_of",
    "overrides",
    "parameters_of",
    "placement_of",
    "says_compilable",
    "unknown",
]
