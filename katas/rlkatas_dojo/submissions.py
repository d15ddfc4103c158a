"""Find the learners' workspaces in a folder of whatever they handed in."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rlkatas_dojo.catalogue import Catalogue

CLUTTER = ("__pycache__", "__MACOSX", "node_modules")


@dataclass(frozen=True)
class Submission:
    """`files` holds the kata.py of each kata that was handed in."""

    learner: str
    files: dict[str, Path]


def submissions_in(folder: Path, katas: Catalogue) -> list[Submission]:
    """One for each folder inside this one, however deep its workspace lies."""
    files = _answers(folder, katas)  # any, if this is itself a workspace
    alone = [Submission(folder.resolve().name, files)] if files else []
    found = []
    for home in sorted(filter(_is_worth_a_look, folder.iterdir())):
        if home / "kata.py" in files.values():
            continue
        roots = {root: answers for root in _folders(home) if (answers := _answers(root, katas))}
        if len(roots) > 1:  # we cannot know which is meant, so each is marked under its own path
            found += [Submission(r.relative_to(folder).as_posix(), roots[r]) for r in sorted(roots)]
        elif roots or not alone:
            found.append(Submission(home.name, next(iter(roots.values()), {})))
    return alone + found


def files_under(folder: Path) -> list[Path]:
    """Its ordinary files, without hidden folders or virtual environments."""
    paths = (path for inner in _folders(folder) for path in _listing(inner))
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (this never raises)


def _answers(root: Path, katas: Catalogue) -> dict[str, Path]:
    named = ((katas.spelled(path.name), path / "kata.py") for path in _listing(root))
    return {name: file for name, file in named if name and os.path.isfile(file)}  # noqa: PTH113


def _folders(top: Path) -> Iterator[Path]:
    yield top
    for path in _listing(top):
        if _is_worth_a_look(path) and not path.is_symlink():
            yield from _folders(path)


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _is_worth_a_look(path: Path) -> bool:
    if path.name.startswith(".") or path.name in CLUTTER:
        return False
    return os.path.isdir(path) and not os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110, PTH112
