"""Write files so that a crash leaves the old one or the new one, never half of either."""

import filecmp
import itertools
import os
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rlkatas_registry import RlkatasError, RlkatasWarning

PathLike = str | os.PathLike[str]


def destination(path: PathLike, suffixes: Sequence[str]) -> Path:
    """Check where a result will go, before the work that makes it."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in suffixes:
        raise RlkatasError(f"Cannot write {target}: its name must end in {' or '.join(suffixes)}.")
    if target.is_dir():
        raise RlkatasError(f"Cannot write {target}: it is a folder.")
    nearest = next(folder for folder in target.absolute().parents if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise RlkatasError(f"Cannot write {target}: {nearest} is not a folder that you can write.")
    return target


@contextmanager
def replacing(path: Path, keep_old: bool = False) -> Iterator[Path]:
    """A temporary file to write, which takes the place of `path` if all goes well.

    With `keep_old`, a different file that is there already is backed up first.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.{os.getpid()}.draft{path.suffix}")
    try:
        yield draft
        if keep_old and path.exists() and not filecmp.cmp(path, draft, shallow=False):
            kept = f"The earlier {path.name} is kept as {back_up(path).name}."
            warnings.warn(kept, RlkatasWarning, stacklevel=3)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write a whole text file atomically."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def back_up(path: Path) -> Path:
    """Copy the file to the first free name of NAME.1.bak, NAME.2.bak and so on."""
    names = (path.with_name(f"{path.name}.{n}.bak") for n in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    with replacing(backup) as draft:
        shutil.copyfile(path, draft)
    return backup
