"""An agent about to be trained: new, or brought back from a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.random import Generator

from rlkatas.plugins import Recipe
from rlkatas.runner.run import streams
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, blame, parameters_of


@dataclass
class Trainee:
    """The agent, with all that it takes to save it and later go on exactly where it stopped."""

    recipe: Recipe
    agent: Agent
    seed: int
    env_rng: Generator
    agent_rng: Generator
    as_built: dict[str, Any]
    """The attributes as the constructor left them: what has not changed is a setting."""
    episodes_before: int = 0
    loaded_from: Path | None = None
    reached_goal: bool | None = False
    """Whether it did in the episodes before, if that is known."""

    def settings(self) -> dict[str, Any]:
        """Every parameter's value: as given, as the agent derived it, or by default."""
        found = {}
        for name, parameter in parameters_of(self.recipe.plugin).items():
            found[name] = self.recipe.params.get(name, parameter.default)
            if found[name] is None and isinstance(self.as_built.get(name), int | float | str):
                found[name] = self.as_built[name]
        with blame(f"The agent {self.recipe.name}"):
            found = found | self.recipe.params | dict(self.agent.derived_settings())
        return {name: value for name, value in found.items() if value is not None}


def new_trainee(recipe: Recipe, table: Table, seed: int) -> Trainee:
    """An agent that knows nothing yet."""
    env_rng, agent_rng = streams(seed)
    agent = recipe.agent(table, agent_rng)
    return Trainee(recipe, agent, seed, env_rng, agent_rng, dict(vars(agent)))
