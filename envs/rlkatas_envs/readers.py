"""Recognise an MDP that comes with no plugin. Each reader gives None for what is not its kind."""

import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from rlkatas import Environment

Found = type[Environment] | None


def read_file(given: object) -> Found:
    if isinstance(given, PathLike) or (
        isinstance(given, str) and given.lower().endswith((".csv", ".tsv", ".txt"))
    ):
        from rlkatas_envs.tabular_files import from_csv

        return from_csv(Path(given).expanduser())
    return None


def read_dict(given: object) -> Found:
    if isinstance(given, Mapping):
        from rlkatas_envs.tabular_objects import from_dict

        return from_dict(given)
    return None


def read_arrays(given: object) -> Found:
    if isinstance(given, tuple | list) and len(given) == 2:
        from rlkatas_envs.tabular_objects import from_arrays

        return from_arrays(*given)
    return None


def read_gymnasium(given: object) -> Found:
    # Whoever holds such an environment has imported gymnasium already.
    if (gymnasium := sys.modules.get("gymnasium")) and isinstance(given, gymnasium.Env):
        from rlkatas_envs.from_gymnasium import class_for_instance

        return class_for_instance(given)
    return None
