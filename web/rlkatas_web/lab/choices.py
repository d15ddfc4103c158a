"""From the lab's settings, which are all text, to a table and an agent's recipe."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from rlkatas import RlkatasError, Table, build_table
from rlkatas.base.options import SEED, Length
from rlkatas.plugins.numbering import numbered
from rlkatas.plugins.recipes import Recipe
from rlkatas_dojo import Code
from rlkatas_dojo.exhibits import DirectCode, exhibit_of
from rlkatas_registry import unknown
from rlkatas_web.dojo.desk import write_files
from rlkatas_web.isolation import afresh
from rlkatas_web.site import Site

OWN = "kata:"  # as in `kata:q-learning`, which is the learner's own code for that kata
MOST_STATES, MOST_ROWS = 10_000, 200_000


class Settings(TypedDict):
    """What a link holds. A missing setting has its default."""

    env: str
    agent: str
    env_params: dict[str, str]
    agent_params: dict[str, str]
    seed: NotRequired[str]
    episodes: NotRequired[str]
    gamma: NotRequired[str]
    max_steps: NotRequired[str]


class Choices:
    """Each part is made when it is first asked for."""

    def __init__(self, site: Site, settings: Settings, files: dict[str, str]) -> None:
        self._site, self._settings = site, settings
        self._temporary = tempfile.TemporaryDirectory()
        self.folder, self.codes = Path(self._temporary.name), list[Code]()
        write_files(self.folder, files)

    @cached_property
    def env(self) -> tuple[str, type]:
        return self._find("environment", self._settings["env"])

    @cached_property
    def agent(self) -> tuple[str, type]:
        return self._find("agent", self._settings["agent"])

    @property
    def seed(self) -> int:
        return int(SEED.check(self._settings.get("seed", 0)))

    @property
    def length(self) -> Length:
        episodes: Any = self._settings.get("episodes")
        return Length.checked(episodes, None)

    @property
    def recipe(self) -> Recipe:
        return Recipe.checked("agent", *self.agent, self._settings["agent_params"])

    @cached_property
    def table(self) -> Table:
        rules = Recipe.checked("environment", *self.env, self._settings["env_params"])
        env = numbered(rules.environment(), rules.name)
        if env.n_states > MOST_STATES or env.n_states * len(env.actions) > MOST_ROWS:
            raise RlkatasError(
                f"This has {env.n_states:,} states and {len(env.actions):,} actions. The lab takes "
                f"{MOST_STATES:,} states and {MOST_ROWS:,} pairs of state and action at most. The "
                "terminal takes far more."
            )
        given: Any = self._settings
        return build_table(
            rules.plugin, rules.params, max_steps=given.get("max_steps", "default"),
            gamma=given.get("gamma"), seed=self.seed, plugins=self._site.registry,
        )  # fmt: skip

    def _find(self, kind: str, name: str) -> tuple[str, type]:
        if name.startswith(OWN):
            return self._own(kind, name.removeprefix(OWN))
        offered = {entry.name: entry.item for entry in self._site.registry.entries(kind)}
        if name not in offered:  # the registry would also take the path of a file
            raise unknown(kind, name, offered)
        return name, offered[name]

    def _own(self, kind: str, kata: str) -> tuple[str, type]:
        if kata not in self._site.katas:
            raise unknown("kata", kata, self._site.katas)
        exhibit = exhibit_of(self._site.katas[kata])
        make = exhibit and (exhibit.agent if kind == "agent" else exhibit.env)
        if not callable(make):
            raise RlkatasError(f"The code of the kata {kata} cannot be the lab's {kind}.")
        self.codes.append(code := DirectCode(self.folder / kata / "kata.py"))
        with afresh(code.path.parent):
            code.load()
            return f"your {kata}", make(code)
