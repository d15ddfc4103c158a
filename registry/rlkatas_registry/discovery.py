"""Find plugins and what they offer. One broken plugin never stops the others."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from os import PathLike
from pathlib import Path
from typing import Any

import pluggy

from rlkatas_registry import hooks
from rlkatas_registry.contracts import Agent, Environment, Exercise
from rlkatas_registry.errors import RlkatasError, RlkatasWarning, explain, unknown
from rlkatas_registry.plugin_files import load_file


def _extends(base: type) -> Callable[[object], bool]:
    return lambda item: isinstance(item, type) and issubclass(item, base)


# For each kind of offer: its hook, a test of the offer, and what the test asks for.
KINDS: dict[str, tuple[str, Callable[[object], bool], str]] = {
    "environment": ("rlkatas_environments", _extends(Environment), "a subclass of Environment"),
    "agent": ("rlkatas_agents", _extends(Agent), "a subclass of Agent"),
    "family": ("rlkatas_families", callable, "a function"),
    "reader": ("rlkatas_readers", callable, "a function"),
    "kata": ("rlkatas_katas", lambda item: isinstance(item, Exercise), "a Kata"),
    "command": ("rlkatas_commands", callable, "a function or a Typer"),
    "template": ("rlkatas_templates", lambda item: isinstance(item, Path), "a Path"),
}
HOOKS = [hook for hook, _, _ in KINDS.values()]


@dataclass(frozen=True)
class Entry:
    """One thing that a plugin offers."""

    name: str
    item: Any
    origin: str


class Registry:
    """The installed plugins, and those in `files`."""

    def __init__(self, files: Iterable[str | PathLike[str]] = ()) -> None:
        self.files = list(dict.fromkeys(Path(file).expanduser().resolve() for file in files))
        self.problems: list[str] = []
        self._offers: dict[str, list[Entry]] = {}
        self._manager = pluggy.PluginManager("rlkatas")
        self._manager.add_hookspecs(hooks)
        for origin, point in _installed().items():
            self._register(origin, point.load)
        for path in self.files:
            if not path.is_file():
                raise RlkatasError(f"There is no plugin file at {path}.")
            self._register(str(path), partial(load_file, path))

    def entries(self, kind: str) -> list[Entry]:
        """All offers of one kind, clashing names included."""
        if kind not in self._offers:
            hook = getattr(self._manager.hook, KINDS[kind][0])
            offers = [entry for impl in hook.get_hookimpls() for entry in self._ask(kind, impl)]
            self._offers[kind] = offers
            for name in dict.fromkeys(_plain(entry.name) for entry in offers):
                if len(rivals := [entry for entry in offers if _plain(entry.name) == name]) > 1:
                    self._report(_clash(kind, name, rivals))
        return self._offers[kind]

    def find(self, kind: str, name: str) -> Entry:
        """The one offer with this name or alias, in any letter case."""
        if kind == "environment" and not self._matches(kind, name) and (read := self.read(name)):
            return read
        prefix, colon, rest = name.partition(":")
        if kind == "environment" and colon:
            family = self.find("family", prefix)
            return Entry(f"{family.name}:{rest}", family.item(rest), family.origin)
        found = self._matches(kind, name)
        if len(found) > 1:
            raise RlkatasError(_clash(kind, name, found))
        if not found:
            raise unknown(kind, name, dict.fromkeys(entry.name for entry in self.entries(kind)))
        return found[0]

    def read(self, given: object) -> Entry | None:
        """The environment that some reader makes of a file's path or an object."""
        for reader in self.entries("reader"):
            if (made := reader.item(given)) is not None:
                return Entry(made.__name__, made, reader.origin)
        return None

    def offers(self, kind: str, name: str) -> bool:
        """Whether any plugin answers to this name."""
        return bool(
            self._matches(kind, name)
            or (kind == "environment" and (":" in name or self.read(name)))
        )

    def _matches(self, kind: str, name: str) -> list[Entry]:
        entries = self.entries(kind) if kind in KINDS else []
        by_name = [entry for entry in entries if _plain(entry.name) == _plain(name)]
        return by_name or [entry for entry in entries if _plain(name) in _aliases(entry)]

    def _register(self, origin: str, load: Callable[[], object]) -> None:
        try:
            plugin = load()
            self._manager.register(plugin, origin)
        except (Exception, SystemExit) as error:
            self._manager.set_blocked(origin)  # undoes a half-finished registration
            self._report(f"The plugin {origin} failed to load: {explain(error)}")
            return
        marked = [caller.name for caller in self._manager.get_hookcallers(plugin) or []]
        unmarked = [
            name
            for name in dir(plugin)
            if name.startswith("rlkatas_")
            and name not in marked
            and callable(getattr(plugin, name))
        ]
        for name in marked + unmarked:
            if name not in HOOKS:
                self._report(f"In the plugin {origin}: {unknown('hook', name, HOOKS)}")
            elif name in unmarked:
                self._report(f"In the plugin {origin}: {name} needs @hookimpl above it.")
        if not marked and not unmarked:
            self._report(f"The plugin {origin} defines no hook. The hooks: {', '.join(HOOKS)}.")

    def _ask(self, kind: str, impl: pluggy.HookImpl) -> list[Entry]:
        """Call one plugin's hook by itself, so that a fault in it is its own."""
        hook, is_valid, wanted = KINDS[kind]
        where = f"In the plugin {impl.plugin_name}: {hook}"
        try:
            offers = impl.function()
        except (Exception, SystemExit) as error:
            self._report(f"{where} raised {explain(error)}")
            return []
        if not isinstance(offers, Mapping):
            self._report(f"{where} must return a dict by name, not {type(offers).__name__}.")
            return []
        entries = []
        for name, item in offers.items():
            if not (isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name)):
                self._report(f"{where} offers {name!r}. Use letters, digits and dashes in names.")
            elif not is_valid(item):
                self._report(f"{where} offers {name!r}, which is not {wanted}.")
            else:
                entries.append(Entry(name, item, impl.plugin_name))
        return entries

    def _report(self, problem: str) -> None:
        self.problems.append(problem)
        warnings.warn(problem, RlkatasWarning, stacklevel=2)


@cache
def _installed() -> dict[str, EntryPoint]:
    """Entry points by origin, in a fixed order, with the kit's own distribution first."""
    points = entry_points(group="rlkatas")
    found = [(f"{p.dist.name} {p.dist.version}" if p.dist else p.name, p) for p in points]
    found.sort(key=lambda pair: (not pair[0].startswith("rlkatas "), pair[1].value))
    return {f"{point.value} ({distribution})": point for distribution, point in found}


@cache
def _plain(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _aliases(entry: Entry) -> list[str]:
    # Read from the class itself: a subclass of Taxi is not Taxi-v3.
    return [_plain(alias) for alias in getattr(entry.item, "__dict__", {}).get("aliases", ())]


def _clash(kind: str, name: str, rivals: list[Entry]) -> str:
    origins = " and ".join(entry.origin for entry in rivals)
    return f"The {kind} name {name!r} is claimed by {origins}. Rename or remove one to use it."
