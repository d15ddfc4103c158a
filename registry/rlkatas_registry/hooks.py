"""The functions that a plugin may define. Mark each with `@hookimpl`."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pluggy

from rlkatas_registry.contracts import Agent, Environment, Exercise

hookspec = pluggy.HookspecMarker("rlkatas")
hookimpl = pluggy.HookimplMarker("rlkatas")


@hookspec
def rlkatas_environments() -> Mapping[str, type[Environment]]:
    """Environment classes by name."""
    raise NotImplementedError


@hookspec
def rlkatas_agents() -> Mapping[str, type[Agent]]:
    """Agent classes by name."""
    raise NotImplementedError


@hookspec
def rlkatas_families() -> Mapping[str, Callable[[str], type[Environment]]]:
    """Functions by prefix. The one for `gym` makes the class for `gym:ID` from ID."""
    raise NotImplementedError


@hookspec
def rlkatas_readers() -> Mapping[str, Callable[[object], type[Environment] | None]]:
    """Functions that make a class from a path or an object, or give None if it is not theirs."""
    raise NotImplementedError


@hookspec
def rlkatas_katas() -> Mapping[str, Exercise]:
    """Exercises by name, in the order that a learner should take them."""
    raise NotImplementedError


@hookspec
def rlkatas_commands() -> Mapping[str, Callable[..., object]]:
    """Subcommands by name: typer functions, or `typer.Typer` groups."""
    raise NotImplementedError


@hookspec
def rlkatas_templates() -> Mapping[str, Path]:
    """Folders by kind, for `rlkatas new KIND NAME` to fill in."""
    raise NotImplementedError
