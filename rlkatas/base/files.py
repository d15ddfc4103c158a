"""Write files so that a crash leaves the old one or the new one, and no result is lost."""

import filecmp
import itertools
import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from rlkatas.base.interrupts import deferred_interrupt
from rlkatas_registry import RlkatasError, RlkatasWarning

PathLike = str | os.PathLike[str]


class KeptElsewhere(RlkatasWarning):
    """A result could not go where it was asked to, and has another name."""


def destination(path: PathLike, suffixes: Sequence[str]) -> Path:
    """Check where a result will go, before the work that makes it."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in suffixes:
        raise RlkatasError(f"Cannot write {target}: its name must end in {' or '.join(suffixes)}.")
    _check_place(target, target.absolute())
    return target


@cache  # a place that goes bad during the work is left to `replacing`, which keeps the result
def _check_place(target: Path, absolute: Path) -> None:
    if absolute.is_dir():
        raise RlkatasError(f"Cannot write {target}: it is a folder.")
    nearest = next((folder for folder in absolute.parents if folder.exists()), None)
    if nearest is None:
        raise RlkatasError(f"Cannot write {target}: there is no drive {absolute.anchor}")
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise RlkatasError(f"Cannot write {target}: {nearest} is not a folder that you can write.")


@contextmanager
def replacing(path: Path, keep_old: bool = False) -> Iterator[Path]:
    """A temporary file to write a result to, which takes the place of `path` if all goes well.

    With `keep_old`, a different file that is there already is backed up first. If `path` cannot
    be written, the result gets another name, and a `KeptElsewhere` warning gives it.
    """
    # Not beside the target, whose disk may be full or gone.
    draft = Path(tempfile.mkdtemp(prefix="rlkatas-"), f"result{path.suffix}")
    kept = None
    try:
        try:
            yield draft
        except OSError as error:
            raise RlkatasError(f"Cannot write {path}: {_cause(error)}.") from error
        with deferred_interrupt():
            try:
                _install(draft, path.resolve(), keep_old)
            except OSError as error:
                kept = _keep_elsewhere(draft, path)
                news = f"Cannot write {path}: {_cause(error)}. The result is kept as {kept}."
                warnings.warn(news, KeptElsewhere, stacklevel=3)
    finally:
        if kept != draft:
            shutil.rmtree(draft.parent, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    """Write a whole text file atomically."""
    with _atomically(path.resolve()) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def back_up(path: Path) -> Path:
    """Copy the file to the first free name of NAME.1.bak, NAME.2.bak and so on."""
    return _copy(path, _free_name(path.parent, f"{path.name}.", ".bak"))


def _install(draft: Path, path: Path, keep_old: bool) -> None:
    differs = keep_old and path.exists() and not filecmp.cmp(path, draft, shallow=False)
    backup = back_up(path) if differs else None
    try:
        _copy(draft, path)
    except OSError:
        if backup:  # the earlier file is still in its place
            backup.unlink()
        raise
    if backup:
        kept = f"The earlier {path.name} is kept as {backup.name}."
        warnings.warn(kept, RlkatasWarning, stacklevel=4)


def _keep_elsewhere(draft: Path, path: Path) -> Path:
    """Beside the target if possible, else in the working folder, else where it is."""
    for folder in (path.parent, Path()):
        with suppress(OSError):
            return _copy(draft, _free_name(folder, f"{path.stem}-", path.suffix))
    return draft


def _free_name(folder: Path, before: str, after: str) -> Path:
    names = (folder / f"{before}{n}{after}" for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def _copy(source: Path, target: Path) -> Path:
    with _atomically(target) as draft:
        shutil.copyfile(source, draft)
    return target


@contextmanager
def _atomically(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.{os.getpid()}.draft{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: OSError) -> str:
    if isinstance(error, PermissionError):  # all that Windows says of a file that is open
        return "it is read-only, or open in another program"
    return error.strerror or str(error)
