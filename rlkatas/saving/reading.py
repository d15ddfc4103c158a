"""Open a saved agent, or a table from anywhere. Nothing is ever unpickled."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rlkatas.base.arrays import Policy
from rlkatas.base.files import PathLike
from rlkatas.base.options import StepLimit
from rlkatas.base.wording import titled
from rlkatas.foreign.files import damaged, read_file
from rlkatas.foreign.policies import read_policy
from rlkatas.plugins.recipes import EnvironmentLike, Params, Plugins, Recipe, is_named
from rlkatas.runner.seeded_agent import SeededAgent, seeded_agent
from rlkatas.saving.attributes import put_back
from rlkatas.saving.migrations import params_of_format_1
from rlkatas.saving.writing import FORMAT, PREFIX, VERSION, why_unsaved
from rlkatas.solver.policies import as_policy
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError, explain

HEADER = {"environment": str, "env_params": dict, "fingerprint": str, "max_steps": int | None}


@dataclass(frozen=True)
class Saved:
    """A file's contents. `about` is empty unless the kit wrote it."""

    path: Path
    about: dict[str, Any]
    arrays: dict[str, Any]

    def env_params(self, env: EnvironmentLike, given: Params, plugins: Plugins) -> Params:
        """The parameters that it was saved with, except where others are given."""
        return (
            {**self.about["env_params"], **(given or {})} if self._is_for(env, plugins) else given
        )

    def max_steps(self, env: EnvironmentLike, plugins: Plugins) -> StepLimit:
        return self.about["max_steps"] if self._is_for(env, plugins) else "default"

    def gamma(self, env: EnvironmentLike, given: float | None, plugins: Plugins) -> float | None:
        """The discount that it was judged by, unless another is given."""
        return self.about.get("gamma") if given is None and self._is_for(env, plugins) else given

    def policy(self, table: Table) -> Policy:
        about = self.about
        if about and about["fingerprint"] != table.digest(is_relative=about["version"] > 1):
            raise self._other_table(table)
        return (as_policy if about else read_policy)(table, self.arrays["policy"], str(self.path))

    def resume(self, recipe: Recipe, table: Table, seed: int | None) -> SeededAgent:
        """The agent as it was, with its settings, except where others are given."""
        self.policy(table)
        try:
            self._check_that_it_can_go_on(recipe)
            about = self.about
            params = about["agent_params"]
            params = params_of_format_1(params, recipe, table) if about["version"] == 1 else params
            recipe = Recipe.checked("agent", recipe.name, recipe.plugin, params | recipe.params)
            seeded = seeded_agent(recipe, table, about["seed"] if seed is None else seed)
            if seed in (None, about["seed"]):
                streams = seeded.env_rng.bit_generator, seeded.agent_rng.bit_generator
                streams[0].state, streams[1].state = about["streams"]
            arrays = {
                k.removeprefix(PREFIX): v for k, v in self.arrays.items() if k.startswith(PREFIX)
            }
            put_back(seeded.agent, arrays, about["data"])
            seeded.episodes_before, seeded.loaded_from = (
                int(about["episodes"]),
                self.path.resolve(),
            )
            seeded.best_ending = float(about.get("best_ending", "inf"))
        except RlkatasError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise damaged(self.path, explain(error)) from error
        return seeded

    def _is_for(self, env: EnvironmentLike, plugins: Plugins) -> bool:
        return bool(self.about) and is_named(env, self.about["environment"], plugins)

    def _check_that_it_can_go_on(self, recipe: Recipe) -> None:
        about, instead = self.about, "It can still be given to evaluate and replay."
        if not about.get("agent"):
            raise RlkatasError(f"{self.path} holds a policy, but no agent to train on. {instead}")
        if about["agent"] != recipe.name:
            raise RlkatasError(
                f"{self.path} holds the agent {about['agent']}, not {recipe.name}. Name "
                f"{about['agent']} to go on training it."
            )
        if about["unsaved"]:
            raise RlkatasError(
                f"{self.path} holds a policy, but {why_unsaved(about['unsaved'][0])}"
            )
        for name in set(about["unsaved_params"]) - set(recipe.params):
            raise RlkatasError(f"{self.path} could not hold the value of {name}. Give it again.")

    def _other_table(self, table: Table) -> RlkatasError:
        name = self.about["environment"]
        title = titled(name, self.about["env_params"])
        if title == table.title:
            return RlkatasError(
                f"The rules or the map of {title} have changed since {self.path} was saved. "
                "Put them back, or train again."
            )
        return RlkatasError(
            f"{self.path} was saved for {title}, and {table.title} is a different environment. "
            f"Name {name} with no -e to use it, or train on {table.title}."
        )


def open_saved(source: PathLike) -> Saved:
    """Read a saved agent, or a policy or Q-table that some other program wrote."""
    path = Path(source).expanduser()
    if not path.is_file():
        raise RlkatasError(f"There is no file {path}. Make one with `train --save`.")
    arrays = read_file(path)
    if not (isinstance(arrays, dict) and isinstance(arrays.get("about"), np.ndarray)):
        return Saved(path, {}, {"policy": arrays})
    try:
        about = json.loads(arrays.pop("about").item())
        is_newer = about["format"] == FORMAT and about["version"] > VERSION
        is_whole = "policy" in arrays and all(
            isinstance(about.get(k, ...), t) for k, t in HEADER.items()
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged(path, explain(error)) from error
    if is_newer:
        raise RlkatasError(
            f"{path} has format version {about['version']}. Upgrade rlkatas to read it."
        )
    if not is_whole:
        raise damaged(path, "a part is missing")
    return Saved(path, about, arrays)
