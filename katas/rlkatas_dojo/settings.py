"""What was chosen at `dojo start`. It has a file of its own, since progress may be deleted."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from rlkatas import RlkatasError
from rlkatas.authoring import write_text

VERSION = 1
FILE = Path(".dojo", "settings.json")


@dataclass(frozen=True)
class Settings:
    """`track` lists katas in order. None means every kata, even those that are installed later."""

    track: list[str] | None = None
    solutions: bool = True

    @classmethod
    def read(cls, root: Path) -> "Settings":
        if not (path := root / FILE).exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] <= VERSION:
                track = None if stored["track"] is None else list(map(str, stored["track"]))
                return cls(track, bool(stored["solutions"]))
        except (ValueError, KeyError, TypeError) as error:
            advice = "Delete it, and choose your track again with `rlkatas dojo start`."
            raise RlkatasError(f"{path} is damaged. {advice}") from error
        raise RlkatasError(f"{root} was made by a newer rlkatas. Upgrade to use it.")

    def write(self, root: Path) -> None:
        write_text(root / FILE, json.dumps({"version": VERSION} | asdict(self), indent=1))
