"""The katas that are installed, and which of them a name or a file stands for."""

from pathlib import Path

from rlkatas import RlkatasError
from rlkatas.authoring import Registry, unknown
from rlkatas_dojo.kata import Kata
from rlkatas_dojo.tracks import plain


class Catalogue(dict[str, Kata]):
    """Every kata by name. A kata's number is its place here, whatever the track."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        offered = [entry for entry in registry.entries("kata") if isinstance(entry.item, Kata)]
        names = [entry.name for entry in offered]
        super().__init__({e.name: e.item for e in offered if names.count(e.name) == 1})

    def number(self, name: str) -> int:
        return list(self).index(name) + 1

    def named(self, given: str) -> str:
        """The kata with this name or number."""
        if given.isdecimal() and 1 <= int(given) <= len(self):
            return list(self)[int(given) - 1]
        if (name := self._registry.find("kata", given).name) not in self:
            raise unknown("kata", given, self)
        return name

    def spelled(self, word: str) -> str | None:
        """The kata that a folder or a file is named after, if any."""
        return next((name for name in self if plain(name) == plain(word)), None)

    def answered_by(self, file: Path) -> str:
        """The kata that this file is an answer to."""
        words = (file.absolute().parent.name, file.stem, file.resolve().parent.name)
        if name := next(filter(None, map(self.spelled, words)), None):
            return name
        raise RlkatasError(
            f"Neither {file} nor its folder is named after a kata. Say which with --kata NAME."
        )


def file_meant(given: str) -> Path | None:
    """The file that `given` is a path to, or None if it is only a name."""
    path = Path(given).expanduser() if given.startswith("~/") else Path(given)
    file = path / "kata.py" if path.is_dir() else path
    is_path = given.endswith(".py") or given in (".", "..") or "/" in given or "\\" in given
    if file.is_file() and (is_path or path.is_dir()):
        return file
    if is_path:
        raise RlkatasError(f"There is no file {file}.")
    return None
