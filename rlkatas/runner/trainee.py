"""An agent about to be trained: new, or brought back from a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.random import Generator

from rlkatas.plugins import Recipe
from rlkatas.runner.run import streams
from rlkatas.tables.table import Table
from rlkatas_registry import Agent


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


def new_trainee(recipe: Recipe, table: Table, seed: int) -> Trainee:
    """An agent that knows nothing yet."""
    env_rng, agent_rng = streams(seed)
    agent = recipe.agent(table, agent_rng)
    return Trainee(recipe, agent, seed, env_rng, agent_rng, dict(vars(agent)))
