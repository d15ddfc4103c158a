"""Work out which plugins a check is about."""

from typing import Any, NamedTuple

from rlkatas_registry import Agent, Environment, Registry, RlkatasError, unknown

KINDS = ("environment", "agent", "kata")

Subject = str | type[Environment] | type[Agent] | object  # or an MDP that a reader knows


class Found(NamedTuple):
    kind: str
    name: str
    item: Any


def everything(registry: Registry) -> list[Found]:
    """What the plugin files offer or, if there are none, all plugins."""
    files = set(map(str, registry.files))
    entries = [(kind, entry) for kind in KINDS for entry in registry.entries(kind)]
    return [Found(kind, e.name, e.item) for kind, e in entries if not files or e.origin in files]


def look_up(subject: Subject, registry: Registry) -> list[Found]:
    """All that the name stands for. "agent/q-learning" leaves out the kata of that name."""
    if isinstance(subject, type):
        kind = "agent" if issubclass(subject, Agent) else "environment"
        return [Found(kind, subject.__name__, subject)]
    if not isinstance(subject, str):
        if read := registry.read(subject):
            return [Found("environment", read.name, read.item)]
        raise RlkatasError(
            f"check builds a plugin itself, so give its name or its class, not {subject!r:.60}."
        )
    kind, _, name = subject.partition("/")
    if kind in KINDS and name:
        kinds = [kind]
    else:
        name, kinds = subject, [kind for kind in KINDS if registry.offers(kind, subject)]
    if not kinds:
        names = (entry.name for kind in KINDS for entry in registry.entries(kind))
        raise unknown("plugin", name, dict.fromkeys(names))
    entries = {kind: registry.find(kind, name) for kind in kinds}
    return [Found(kind, entry.name, entry.item) for kind, entry in entries.items()]
