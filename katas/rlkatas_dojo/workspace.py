"""A learner's folder of katas, and their progress in it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from rlkatas import RlkatasError
from rlkatas.authoring import Registry, back_up, write_text
from rlkatas_dojo.catalogue import Catalogue
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.grader import grade
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.kata import Kata
from rlkatas_dojo.settings import Settings
from rlkatas_dojo.tracks import EVERYTHING, katas_of, plain

VERSION = 1
PROGRESS = Path(".dojo", "progress.json")
HERE = Path(__file__).parent

Grader = Callable[[Kata, Path], Verdict]


class Workspace:
    """Holds NAME/README.md and NAME/kata.py for each kata. Only `reset` changes a kata.py."""

    def __init__(self, root: Path, registry: Registry, grader: Grader = grade) -> None:
        self._grade = grader
        self.root, self.katas, self.settings = root, Catalogue(registry), Settings.read(root)

    @classmethod
    def around(cls, folder: Path, registry: Registry) -> "Workspace":
        """The workspace that this folder is in."""
        if root := root_of(folder):
            return cls(root, registry)
        raise RlkatasError(
            "This folder is not in a dojo. Make one with `rlkatas dojo start DIR`, then cd into it."
        )

    @property
    def track(self) -> list[str]:
        """The katas to work through, in order."""
        installed = [name for name in self.settings.track or [] if name in self.katas]
        return installed or list(self.katas)

    def fill(self, track: str | None = None, solutions: bool | None = None) -> list[str]:
        """Keep any new choices, write the missing files, and name the katas that were added."""
        settings = self.settings
        if track is not None:
            chosen = katas_of(track, list(self.katas))
            settings = replace(settings, track=None if plain(track) == EVERYTHING else chosen)
        if solutions is not None:
            settings = replace(settings, solutions=solutions)
        self.save(self.progress())
        if settings != self.settings:
            self.settings = settings
            settings.write(self.root)
        added = [name for name in self.track if not self.file(name).exists()]
        wanted = {
            self.root / "README.md": HERE / "welcome.md",
            self.root / "pytest.ini": HERE / "pytest.ini.in",
        }
        for name in self.track:
            wanted[self.file(name)] = self.katas[name].folder / "stub.py"
            wanted[self.root / name / "README.md"] = self.katas[name].folder / "README.md"
        for target, source in wanted.items():
            if not target.exists():
                write_text(target, source.read_text(encoding="utf-8"))
        return added

    def file(self, name: str) -> Path:
        return self.root / name / "kata.py"

    def heading(self, name: str) -> str:
        number, track = self.katas.number(name), self.track
        if track == list(self.katas):
            return f"Kata {number} of {len(track)}, {name}"
        place = f"{track.index(name) + 1} of {len(track)}" if name in track else "not"
        return f"Kata {number} ({place} in your track), {name}"

    def choose(self, given: str | None, folder: Path) -> str:
        """The kata with this name or number; else the one that `folder` is in; else the next."""
        if given is None:
            here = (n for n in self.katas if folder.resolve().is_relative_to(self.root / n))
            return next(here, None) or self.next_kata() or self.track[-1]
        if name := self.owner(folder / given) or self.owner(folder / given / "kata.py"):
            return name
        word = given.replace("\\", "/").removesuffix("kata.py").rstrip("/")
        if "/" in word or not word:
            raise RlkatasError(f"{given} is not one of this workspace's katas. Give a kata's name.")
        return self.katas.named(word)

    def owner(self, file: Path) -> str | None:
        """The kata whose file this is, if it is one of this workspace's own."""
        return next((n for n in self.katas if self.file(n).resolve() == file.resolve()), None)

    def next_kata(self, after: str | None = None) -> str | None:
        """The first of the track that has not passed, looking on from `after`."""
        names = self.track
        begin = names.index(after) + 1 if after in names else 0
        to_do = (n for n in names[begin:] + names[:begin] if self.standing(n).status != "passed")
        return next(to_do, None)

    def check(self, name: str) -> Verdict:
        """Grade the file as it is now."""
        if not self.file(name).is_file():
            wider = "" if name in self.track else " --track all"
            missing = (
                f"There is no {name}/kata.py. Run `rlkatas dojo start .{wider}` in {self.root}."
            )
            return Verdict("not-started", missing, tasks=tasks.count(self.katas[name]))
        digest = self.digest(name)
        verdict = self._grade(self.katas[name], self.file(name))
        self._note(name, digest=digest, status=verdict.status, task=verdict.task)
        if verdict.task:  # a syntax error belongs to no task, and must not send the hints back
            self._note(name, reached=verdict.task)
        return verdict

    def standing(self, name: str) -> Verdict:
        """The last status and task, if nothing has changed since. Otherwise a new verdict."""
        kata, file, noted = self.katas[name], self.file(name), self.progress().get(name, {})
        if not file.is_file() or kata.is_stub(file):
            return Verdict("not-started", task=1, tasks=tasks.count(kata))
        if noted.get("digest") != self.digest(name):
            return self.check(name)
        return Verdict(noted["status"], task=noted.get("task"), tasks=tasks.count(kata))

    def digest(self, name: str) -> str:
        """Changes with the learner's Python files, and with the kata's checks."""
        files = [
            *sorted((self.root / name).glob("[!.]*.py")),
            self.katas[name].folder / "checks.py",
        ]
        return hashlib.sha256(b"\0".join(_read(file) for file in files)).hexdigest()

    def hints(self, name: str) -> tuple[list[str], int]:
        """The hints given so far for the failing task, with one more; and how many it has."""
        kata, task = self.katas[name], None
        if kata.hints_for(0) != kata.hints and (verdict := self.standing(name)).status != "passed":
            task = verdict.task or self.progress().get(name, {}).get("reached", 1)
        fitting = kata.hints_for(task) or kata.hints
        key = "hints" if task in (None, 1) else f"hints.{task}"
        hints = fitting[: self.progress().get(name, {}).get(key, 0) + 1]
        self._note(name, **{key: len(hints)})
        return hints, len(fitting)

    def reset(self, name: str) -> Path | None:
        """Put the stub back, and give the place where the learner's file is kept."""
        file, stub = self.file(name), self.katas[name].text("stub.py")
        backup = back_up(file) if file.exists() and file.read_bytes() != stub.encode() else None
        write_text(file, stub)
        self.save(self.progress() | {name: {"hints": 0}})
        return backup

    def progress(self) -> dict[str, dict[str, Any]]:
        """What is noted of each kata: its last verdict, and the hints given."""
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
        progress = self.progress()
        self.save(progress | {name: progress.get(name, {}) | notes})

    def save(self, katas: dict[str, dict[str, Any]]) -> None:
        write_text(self.root / PROGRESS, json.dumps({"version": VERSION, "katas": katas}, indent=1))


def root_of(folder: Path) -> Path | None:
    """The top of the workspace that this folder is in, if it is in one."""
    folders = (folder.resolve(), *folder.resolve().parents)
    return next((root for root in folders if (root / PROGRESS).parent.is_dir()), None)


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:  # an editor may save by removing the file and making it again
        return b""
