"""Which of an agent's attributes are saved, and under which names."""

from functools import reduce
from typing import Any

from rlkatas_registry import Agent


def places(agent: Agent, also: tuple[str, ...] = ()) -> dict[str, tuple[Any, str]]:
    """For each name in the file: the object that holds it, and its attribute there.

    `also` names attributes to include though the agent does not have them yet.
    """
    paths: dict[str, str] = {}
    for base in reversed(type(agent).__mro__):
        paths |= vars(base).get("saved_state", {})
    found = {}
    if "saved_state" not in vars(type(agent)):
        declared_roots = {path.partition(".")[0] for path in paths.values()}
        found = {
            name: (agent, name) for name in (*vars(agent), *also) if name not in declared_roots
        }
    for name, path in paths.items():
        *owners, attribute = path.split(".")
        found[name] = reduce(getattr, owners, agent), attribute
    return found
