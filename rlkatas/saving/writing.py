"""Write a saved agent. docs/files.md describes the format."""

import json
import warnings
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from rlkatas.files import PathLike, destination, replacing
from rlkatas.runner.results import Training
from rlkatas.saving.attributes import take_apart
from rlkatas.solver.solution import Solution
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasWarning

FORMAT, VERSION = "rlkatas-agent", 2
PREFIX = "agent."  # of the arrays that are the agent's attributes


def save_training(training: Training, path: PathLike) -> None:
    """The policy, and all that it takes to go on training."""
    trainee = training.trainee
    arrays, data, unsaved = take_apart(trainee)
    if unsaved:
        warnings.warn(f"{path} gets the policy, but {why_unsaved(unsaved[0])}", RlkatasWarning, 3)
    params, unsaved_params = _split(trainee.recipe.params)
    about = {
        "agent": trainee.recipe.name,
        "agent_params": params,
        "seed": trainee.seed,
        "episodes": trainee.episodes_before + training.episodes,
        "reached_goal": training.reached_goal > 0 or trainee.reached_goal,
        "streams": [rng.bit_generator.state for rng in (trainee.env_rng, trainee.agent_rng)],
        "data": data,
        "unsaved": unsaved,
        "unsaved_params": unsaved_params,
    }
    arrays = {PREFIX + name: array for name, array in arrays.items()} | {"policy": training.policy}
    _write(path, training.table, about, arrays, trainee.loaded_from)


def why_unsaved(attribute: str) -> str:
    return (
        f"training cannot go on from it, because self.{attribute} could not be saved. Numbers, "
        "whole arrays and the built-in containers can be."
    )


def save_solution(solution: Solution, path: PathLike) -> None:
    """The optimal policy and its values."""
    about = {"agent": None}
    _write(path, solution.table, about, {"policy": solution.policy, "values": solution.values})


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
        "env_params": _split(table.params)[0],
        "max_steps": table.max_steps,
        "gamma": table.gamma,
        "fingerprint": table.fingerprint,
    }
    text = np.array(json.dumps(header | about).encode())
    with replacing(target, target.resolve() != successor_of) as draft, draft.open("wb") as file:
        np.savez_compressed(file, about=text, **arrays)


def _split(params: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The parameters that JSON can hold, and the names of the rest."""
    plain, rest = {}, []
    for name, value in params.items():
        try:
            plain[name] = json.loads(
                json.dumps(str(value) if isinstance(value, PurePath) else value)
            )
        except TypeError:
            rest.append(name)
    return plain, rest
