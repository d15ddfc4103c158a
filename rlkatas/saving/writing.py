"""Write a saved agent. docs/files.md describes the format."""

import json
import warnings
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from rlkatas.base.arrays import Floats, Policy
from rlkatas.base.files import PathLike, destination, replacing
from rlkatas.plugins.building import lasting_params
from rlkatas.runner.run import History
from rlkatas.runner.seeded_agent import SeededAgent
from rlkatas.saving.attributes import take_apart
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasWarning
from rlkatas_registry.parameters import plain

FORMAT, VERSION = "rlkatas-agent", 2
PREFIX = "agent."  # of the arrays that are the agent's attributes


def save_agent(
    path: PathLike, table: Table, seeded: SeededAgent, policy: Policy, history: History
) -> None:
    """The policy, and all that it takes to go on training."""
    arrays, data, unsaved = take_apart(seeded)
    if unsaved:
        warnings.warn(f"{path} gets the policy, but {why_unsaved(unsaved[0])}", RlkatasWarning, 3)
    params, unsaved_params = _split(seeded.recipe.params)
    endings = table.reward[history.endings[history.terminated]]
    about = {
        "agent": seeded.recipe.name,
        "agent_params": params,
        "seed": seeded.seed,
        "episodes": seeded.episodes_before + len(history),
        "best_ending": repr(float(endings.max(initial=seeded.best_ending))),
        "streams": [rng.bit_generator.state for rng in (seeded.env_rng, seeded.agent_rng)],
        "data": data,
        "unsaved": unsaved,
        "unsaved_params": unsaved_params,
    }
    arrays = {PREFIX + name: array for name, array in arrays.items()} | {"policy": policy}
    _write(path, table, about, arrays, seeded.loaded_from)


def why_unsaved(attribute: str) -> str:
    return (
        f"training cannot go on from it, because self.{attribute} could not be saved. Numbers, "
        "whole arrays, the built-in containers and helper objects that hold those can be."
    )


def save_policy(path: PathLike, table: Table, policy: Policy, values: Floats) -> None:
    """The optimal policy and its values."""
    about = {"agent": None}
    _write(path, table, about, {"policy": policy, "values": values})


def _write(
    path: PathLike,
    table: Table,
    about: dict[str, Any],
    arrays: dict[str, Any],
    successor_of: Path | None = None,
) -> None:
    target = destination(path, [".npz"])
    header = {
        "format": FORMAT,
        "version": VERSION,
        "environment": table.name,
        "env_params": _split({k: plain(v) for k, v in lasting_params(table).items()})[0],
        "max_steps": table.max_steps,
        "gamma": table.gamma,
        "fingerprint": table.fingerprint,
    }
    text = np.array(json.dumps(header | about).encode())
    with replacing(target, target.resolve() != successor_of) as draft, draft.open("wb") as file:
        np.savez_compressed(file, about=text, **arrays)


def _split(params: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The parameters that JSON can hold, and the names of the rest."""
    kept, rest = {}, []
    for name, value in params.items():
        try:
            kept[name] = json.loads(
                json.dumps(str(value) if isinstance(value, PurePath) else value)
            )
        except TypeError:
            rest.append(name)
    return kept, rest
