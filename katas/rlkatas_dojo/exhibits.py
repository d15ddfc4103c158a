"""How a kata's code runs in the browser's lab. A kata's optional lab.py defines one `EXHIBIT`."""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rlkatas import Agent, Environment
from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading.code import Code, Function


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """`env` and `agent` are each a plugin's name, or make a class from the learner's code.

    `about` tells the learner which of their functions run. The rest are the lab's first settings.
    """

    about: str
    env: str | Callable[[Code], type[Environment]]
    agent: str | Callable[[Code], type[Agent]]
    env_params: Mapping[str, object] = field(default_factory=dict)
    agent_params: Mapping[str, object] = field(default_factory=dict)
    episodes: int | None = None
    gamma: float | None = None


class DirectCode(Code):
    """Calls go straight to the learner's functions, with no copy kept of their arguments."""

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        vars(self)[name] = function = self._get(name)
        return function


def exhibit_of(kata: KataFolder) -> Exhibit | None:
    if not (file := kata.folder / "lab.py").is_file():
        return None
    exhibit: Exhibit = runpy.run_path(str(file))["EXHIBIT"]
    return exhibit
