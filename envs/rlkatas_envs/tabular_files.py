"""A CSV file of transitions, as `rlkatas table` prints them, as an environment."""

from pathlib import Path
from typing import Any

from rlkatas import Environment, RlkatasError
from rlkatas.authoring import read_transitions
from rlkatas_envs.tabular_objects import with_numbered_actions


def from_csv(path: Path) -> type[Environment]:
    """Lines above the header may give `gamma`, `max_steps`, and each `start` with its chance."""
    found = read_transitions(path)
    rows: dict[Any, dict[Any, Any]] = {}
    for (state, action), outcomes in found.rows.items():
        rows.setdefault(state, {})[action] = outcomes
    for state in found.starts.keys() - rows.keys():
        raise RlkatasError(f"{path} starts in the state {state!r}, which has no rows.")
    return with_numbered_actions(path.name, rows, starts=found.starts, **found.settings)
