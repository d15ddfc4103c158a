"""An agent with its random streams: new, or brought back from a file."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.random import Generator

from rlkatas.engines.program import is_helper
from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.run import streams
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, Task, blame, parameters_of


@dataclass
class SeededAgent:
    """The agent, with all that it takes to save it and later go on exactly where it stopped."""

    recipe: Recipe
    agent: Agent
    seed: int
    env_rng: Generator
    agent_rng: Generator
    as_built: dict[int, dict[str, Any]]
    """By id, the attributes that the agent and its helper objects began with."""
    room: int
    """The number of transitions that it was told of."""
    episodes_before: int = 0
    loaded_from: Path | None = None
    best_ending: float = -math.inf
    """The highest reward with which one of those episodes terminated; inf if that is unknown."""

    def settings(self) -> dict[str, Any]:
        """Every parameter's value: as given, as the agent derived it, or by default."""
        found = {}
        for name, parameter in parameters_of(self.recipe.plugin).items():
            found[name] = self.recipe.params.get(name, parameter.default)
            if found[name] is None and isinstance(
                self.as_built[id(self.agent)].get(name), int | float | str
            ):
                found[name] = self.as_built[id(self.agent)][name]
        with blame(f"The agent {self.recipe.name}"):
            found = found | self.recipe.params | dict(self.agent.derived_settings())
        return {name: value for name, value in found.items() if value is not None}


def seeded_agent(recipe: Recipe, table: Table, seed: int, room: int | None = None) -> SeededAgent:
    """An agent that knows nothing yet."""
    env_rng, agent_rng = streams(seed)
    agent = recipe.agent(table, agent_rng, room)
    return SeededAgent(
        recipe, agent, seed, env_rng, agent_rng, _attributes(agent), room or table.n_transitions
    )


def _attributes(agent: Agent) -> dict[int, dict[str, Any]]:
    found: dict[int, dict[str, Any]] = {}
    things: list[Any] = [agent]
    for thing in things:
        if isinstance(thing, list | tuple) and thing and is_helper(thing[0]):
            things += thing
        elif is_helper(thing) and id(thing) not in found and not isinstance(thing, Task | Table):
            found[id(thing)] = dict(vars(thing))
            things += vars(thing).values()
    return found
