"""A learner's folder of katas, and their progress in it."""

import hashlib
import json
from pathlib import Path
from typing import Any

from rlkatas import RlkatasError
from rlkatas.authoring import Registry, back_up, write_text
from rlkatas_dojo.grading.grader import grade
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.kata import Kata

VERSION = 1
PROGRESS = Path(".dojo", "progress.json")
WELCOME = Path(__file__).with_name("welcome.md")


class Workspace:
    """Holds NAME/README.md and NAME/kata.py for each kata. Only `reset` changes a kata.py."""

    def __init__(self, root: Path, registry: Registry) -> None:
        self.root, self.registry = root, registry
        offered = [entry for entry in registry.entries("kata") if isinstance(entry.item, Kata)]
        names = [entry.name for entry in offered]
        self.katas: dict[str, Kata] = {e.name: e.item for e in offered if names.count(e.name) == 1}

    @classmethod
    def around(cls, folder: Path, registry: Registry) -> "Workspace":
        """The workspace that this folder is in."""
        for root in (folder.resolve(), *folder.resolve().parents):
            if (root / PROGRESS).parent.is_dir():
                return cls(root, registry)
        raise RlkatasError(
            "This folder is not in a dojo. Make one with `rlkatas dojo start DIR`, then cd into it."
        )

    def fill(self) -> list[str]:
        """Write the files that are missing, and give the names of the katas that were added."""
        self._save(self._progress())
        added = [name for name in self.katas if not self.file(name).exists()]
        wanted = {self.root / "README.md": WELCOME}
        for name, kata in self.katas.items():
            wanted[self.file(name)] = kata.folder / "stub.py"
            wanted[self.root / name / "README.md"] = kata.folder / "README.md"
        for target, source in wanted.items():
            if not target.exists():
                write_text(target, source.read_text(encoding="utf-8"))
        return added

    def file(self, name: str) -> Path:
        return self.root / name / "kata.py"

    def choose(self, given: str | None, folder: Path | None = None) -> str:
        """The kata with this name or number; else the one that `folder` is in; else the next."""
        names = list(self.katas)
        if given is None:
            here = [
                name
                for name in names
                if folder and folder.resolve().is_relative_to(self.root / name)
            ]
            return here[0] if here else self.next_kata() or names[-1]
        given = given.replace("\\", "/").removesuffix("kata.py").rstrip("/").rpartition("/")[2]
        if given.isdecimal() and 1 <= int(given) <= len(names):
            return names[int(given) - 1]
        return self.registry.find("kata", given).name

    def next_kata(self, after: str | None = None) -> str | None:
        """The first that has not passed, looking on from `after`."""
        names = list(self.katas)
        begin = names.index(after) + 1 if after else 0
        return next((n for n in names[begin:] + names[:begin] if self.status(n) != "passed"), None)

    def check(self, name: str) -> Verdict:
        """Grade the file as it is now."""
        if not self.file(name).is_file():
            missing = f"There is no {name}/kata.py. Run `rlkatas dojo start .` in {self.root}."
            return Verdict("not-started", missing)
        digest = self.digest(name)
        verdict = grade(self.katas[name], self.file(name))
        self._note(name, digest=digest, status=verdict.status)
        return verdict

    def status(self, name: str) -> str:
        """The last verdict, if nothing has changed since. Otherwise a new one."""
        file, noted = self.file(name), self._progress().get(name, {})
        if not file.is_file() or file.read_bytes() == self.katas[name].text("stub.py").encode():
            return "not-started"
        is_current = noted.get("digest") == self.digest(name)
        return str(noted["status"]) if is_current else self.check(name).status

    def digest(self, name: str) -> str:
        """Changes with the learner's Python files, and with the kata's checks."""
        files = [
            *sorted((self.root / name).glob("[!.]*.py")),
            self.katas[name].folder / "checks.py",
        ]
        return hashlib.sha256(b"\0".join(_read(file) for file in files)).hexdigest()

    def hints(self, name: str) -> list[str]:
        """The hints given so far, and one more."""
        hints = self.katas[name].hints[: self._progress().get(name, {}).get("hints", 0) + 1]
        self._note(name, hints=len(hints))
        return hints

    def reset(self, name: str) -> Path | None:
        """Put the stub back, and give the place where the learner's file is kept."""
        file, stub = self.file(name), self.katas[name].text("stub.py")
        backup = back_up(file) if file.exists() and file.read_bytes() != stub.encode() else None
        write_text(file, stub)
        self._note(name, hints=0)
        return backup

    def _progress(self) -> dict[str, dict[str, Any]]:
        path = self.root / PROGRESS
        if not path.exists():
            return {}
        try:
            stored = json.loads(path.read_bytes())
            is_newer = stored["version"] > VERSION
            katas = {name: dict(notes) for name, notes in stored["katas"].items()}
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise RlkatasError(f"{path} is damaged. Delete it: your work is not in it.") from error
        if is_newer:
            raise RlkatasError(f"{self.root} was made by a newer rlkatas. Upgrade to use it.")
        return katas

    def _note(self, name: str, **notes: object) -> None:
        progress = self._progress()
        self._save(progress | {name: progress.get(name, {}) | notes})

    def _save(self, katas: dict[str, dict[str, Any]]) -> None:
        write_text(self.root / PROGRESS, json.dumps({"version": VERSION, "katas": katas}, indent=1))


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:  # an editor may save by removing the file and making it again
        return b""
