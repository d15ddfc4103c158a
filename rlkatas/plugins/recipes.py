"""Turn names, classes and parameters into environments and agents."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

from rlkatas_registry import (
    Agent,
    Environment,
    Registry,
    RlkatasError,
    blame,
    check_parameters,
)

if TYPE_CHECKING:
    from numpy.random import Generator

    from rlkatas.tables.table import Table

Plugins: TypeAlias = Registry | str | PathLike[str] | Iterable[str | PathLike[str]]
EnvironmentLike: TypeAlias = "str | type[Environment] | Environment | Table | object"
"""An object may be a file's path, a `P` dict, a pair `(P, R)` or a `gymnasium.Env`."""
AgentLike: TypeAlias = str | type[Agent]
Params: TypeAlias = Mapping[str, Any] | None


@dataclass(frozen=True)
class Recipe:
    """A plugin class with checked parameters: all that it takes to build one."""

    name: str
    plugin: Any
    params: dict[str, Any]

    @classmethod
    def checked(cls, kind: str, name: str, plugin: type, params: Params) -> Recipe:
        with blame(f"The {kind} {name}"):
            return cls(name, plugin, check_parameters(plugin, name, params or {}))

    def environment(self) -> Environment:
        with blame(f"The environment {self.name}"):
            env: Environment = self.plugin(**self.params)
        return env

    def agent(self, table: Table, rng: Generator, n_transitions: int | None = None) -> Agent:
        from rlkatas.solver.continuing import can_loop  # `list` and `--help` need no solver

        task = table.task(self.plugin.planner, can_loop(table))
        task = replace(task, n_transitions=n_transitions) if n_transitions else task
        with blame(f"The agent {self.name}"):
            agent: Agent = self.plugin(task, rng, **self.params)
        return agent


def load_plugins(plugins: Plugins = ()) -> Registry:
    """The installed plugins, together with those in the given files."""
    if isinstance(plugins, Registry):
        return plugins
    return Registry([plugins] if isinstance(plugins, str | PathLike) else plugins)


def find(kind: str, plugin: object, plugins: Plugins = ()) -> tuple[str, type]:
    """The name and class of an "environment" or an "agent" that is given as either."""
    if isinstance(plugin, str):
        entry = load_plugins(plugins).find(kind, plugin)
        return entry.name, entry.item
    if isinstance(plugin, type) and issubclass(plugin, Agent if kind == "agent" else Environment):
        offers = load_plugins(plugins).entries(kind)
        return next((e.name for e in offers if e.item is plugin), plugin.__name__), plugin
    if kind == "environment" and (read := load_plugins(plugins).read(plugin)):
        return read.name, read.item
    others = ", a CSV file, a P dict, a pair (P, R) or a gymnasium.Env" * (kind == "environment")
    raise RlkatasError(f"Give the {kind} as a name or as its class{others}, not {plugin!r:.60}.")


def read_once(env: EnvironmentLike, plugins: Plugins = ()) -> EnvironmentLike:
    """The class for a file or an object, which may be large, and anything else as it is."""
    read = load_plugins(plugins).read(env)
    return read.item if read else env


def is_named(env: object, name: str, plugins: Plugins = ()) -> bool:
    """Whether this stands for the environment that is called `name`, with any parameters."""
    is_built = isinstance(env, Environment) or hasattr(env, "n_transitions")
    return not is_built and find("environment", env, plugins)[0] == name


def recipe(kind: str, plugin: object, params: Params = None, plugins: Plugins = ()) -> Recipe:
    """Look a plugin up, and check its parameters."""
    return Recipe.checked(kind, *find(kind, plugin, plugins), params)


def make(env: EnvironmentLike, /, *, plugins: Plugins = (), **params: Any) -> Environment:
    """An environment's rules, as in `make("hanoi", disks=4)`."""
    return recipe("environment", env, params, plugins).environment()
