"""Spell out a grid of agents and parameters as a list of settings."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rlkatas.base.options import StepLimit
from rlkatas.plugins.building import build_table
from rlkatas.plugins.recipes import (
    AgentLike,
    EnvironmentLike,
    Params,
    Recipe,
    find,
    read_once,
    recipe,
)
from rlkatas.tables.table import Table
from rlkatas_registry import Environment, Registry, RlkatasError, parameters_of
from rlkatas_registry.parameters import ANY_NAME, spelling

MAX_RUNS = 1_000_000


@dataclass(frozen=True, eq=False)
class Setting:
    """One point of the grid."""

    table: Table
    agent: Recipe

    @property
    def params(self) -> dict[str, Any]:
        """The agent's and the environment's. A name that both use becomes env.NAME."""
        of_env = {
            f"env.{k}" if k in self.agent.params else k: v for k, v in self.table.params.items()
        }
        return self.agent.params | of_env


def spell_out(
    env: EnvironmentLike,
    agents: Sequence[AgentLike],
    env_grid: Params,
    agent_grid: Params,
    runs: int,
    max_steps: StepLimit,
    gamma: float | None,
    registry: Registry,
    seed: int = 0,
) -> list[Setting]:
    """Every combination, checked. Each agent takes those of the parameters that it has."""
    env_choices, agent_choices = _choices(env_grid), _choices(agent_grid)
    size = (
        runs * len(agents) * math.prod(map(len, [*env_choices.values(), *agent_choices.values()]))
    )
    if not 0 < size <= MAX_RUNS:
        raise RlkatasError(f"A sweep has from 1 to {MAX_RUNS:,} runs, and this one has {size:,}.")
    known = [parameters_of(find("agent", agent, registry)[1]) for agent in agents]
    recipes: dict[str, Recipe] = {}
    for agent, takes in zip(agents, known, strict=True):
        own = {
            key: values
            for key, values in agent_choices.items()
            # One that no agent has is left in, to be refused with the nearest names.
            if _has(takes, key) or not any(_has(other, key) for other in known)
        }
        for params in _combinations(own):
            found = recipe("agent", agent, params, registry)
            recipes.setdefault(f"{id(found.plugin)} {found.params}", found)
    if not isinstance(env, Table | Environment):
        env = read_once(env, registry)
        checked = [
            recipe("environment", env, p, registry).params for p in _combinations(env_choices)
        ]
    else:
        checked = list(_combinations(env_choices))
    distinct = {repr(params): params for params in checked}.values()
    tables = [
        build_table(env, params, max_steps=max_steps, gamma=gamma, seed=seed, plugins=registry)
        for params in distinct
    ]
    return [Setting(table, agent) for table in tables for agent in recipes.values()]


def _has(parameters: dict[str, Any], key: str) -> bool:
    return any(name in parameters for name in (key, spelling(key), ANY_NAME))


def _choices(grid: Params) -> dict[str, Sequence[Any]]:
    return {
        key: list(values) if isinstance(values, list | tuple | range | np.ndarray) else [values]
        for key, values in (grid or {}).items()
    }


def _combinations(choices: dict[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*choices.values()):
        yield dict(zip(choices, values, strict=True))


def grouped(grid: list[Setting], averaged: str | None) -> list[list[Setting]]:
    """The settings that differ only in the environment's parameter `averaged`, together."""
    if averaged is None:
        return [[setting] for setting in grid]
    if averaged not in grid[0].table.params:
        raise RlkatasError(
            f"To average over {averaged}, give it values, as in -e {averaged}=0..99."
        )
    groups: dict[object, list[Setting]] = {}
    for setting in grid:
        others = {k: v for k, v in setting.table.params.items() if k != averaged}
        groups.setdefault((id(setting.agent), repr(others)), []).append(setting)
    return list(groups.values())
