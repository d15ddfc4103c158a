"""What this build of the site holds. The build writes site.json and plugins/ beside the package."""

import json
from functools import cache
from pathlib import Path

from rlkatas.authoring import Registry
from rlkatas_dojo.catalogue import Catalogue

HOME = Path(__file__).parent.parent


class Site:
    """The plugins, and the facilitator's choices."""

    def __init__(self, registry: Registry, track: str = "all", solutions: bool = True) -> None:
        self.registry, self.katas = registry, Catalogue(registry)
        self.track, self.solutions = track, solutions


@cache
def this_site() -> Site:
    choices = json.loads((HOME / "site.json").read_bytes())
    return Site(Registry(sorted(HOME.glob("plugins/*.py"))), **choices)
