"""`rlkatas list`: what the plugins offer."""

from typing import Any

from rlkatas.plugins.recipes import Plugins, load_plugins
from rlkatas_registry import Entry, RlkatasError, blame, parameters_of
from rlkatas_registry.parameters import ANY_NAME


def list_plugins(plugins: Plugins = ()) -> dict[str, list[Any]]:
    """Every environment and agent with its parameters and origin, and any loading problems."""
    registry = load_plugins(plugins)
    return {
        "environments": [_describe(entry) for entry in registry.entries("environment")],
        "agents": [_describe(entry) for entry in registry.entries("agent")],
        "problems": registry.problems,
    }


def _describe(entry: Entry) -> dict[str, Any]:
    summary = (entry.item.__doc__ or "").strip().partition("\n")[0]
    try:
        with blame("Reading its parameters"):
            parameters = parameters_of(entry.item)
    except RlkatasError as error:
        summary, parameters = str(error), {}
    return {
        "name": entry.name,
        "summary": summary,
        "origin": entry.origin,
        "parameters": [
            {
                "name": parameter.name,
                "allowed": parameter.allowed,
                "required": parameter.required,
                "default": None if parameter.required else parameter.default,
                "help": parameter.help,
            }
            for parameter in parameters.values()
            if parameter.name != ANY_NAME
        ],
    }
