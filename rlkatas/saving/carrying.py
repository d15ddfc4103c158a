"""Carry what an agent has learned into a changed environment of the same size."""

import copy
from dataclasses import replace

import numpy as np

from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.seeded_agent import SeededAgent, seeded_agent
from rlkatas.saving.attributes import put_back, take_apart
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError


def carry_over(
    old: SeededAgent, before: Table, episodes: int, recipe: Recipe, table: Table, seed: int | None
) -> SeededAgent:
    """A copy of the agent, for the new table. The old one stays as it is."""
    is_alike = (before.n_states, before.n_actions) == (table.n_states, table.n_actions)
    if not (
        is_alike
        and before.states == table.states
        and np.array_equal(before.task().legal, table.task().legal)
    ):
        raise RlkatasError(
            f"An agent of {before.title} can go on only where the states and legal actions are the "
            f"same, and those of {table.title} differ."
        )
    arrays, data, unsaved = take_apart(old)
    if unsaved:
        raise RlkatasError(f"Training cannot go on, because self.{unsaved[0]} cannot be copied.")
    # A model must have room for the outcomes that it has seen, and for the new ones.
    room = old.room + table.n_transitions
    new = seeded_agent(recipe, table, old.seed if seed is None else seed, room)
    if seed is None:
        new.env_rng.bit_generator.state = old.env_rng.bit_generator.state
        new.agent_rng.bit_generator.state = old.agent_rng.bit_generator.state
    put_back(new.agent, copy.deepcopy(arrays), data, longer_too=True)
    return replace(new, episodes_before=old.episodes_before + episodes, best_ending=np.inf)
