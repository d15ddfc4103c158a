"""Keep machine code on disk, in folders that are named for their key and their own checksum.

A damaged file could crash the process that loads it. So a folder is checked before it is used, and
is complete before it gets its name.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np

ROOM = 16 << 20  # bytes. If numba cannot save its code, it raises in the middle of compiling.


def holds(key: str) -> bool:
    return any(_root().glob(f"{_name(key)}-*"))


@contextmanager
def folder_for(key: str) -> Iterator[Path | None]:
    """A folder to load from or to fill. None if there is nowhere to write."""
    for folder in _root().glob(f"{_name(key)}-*"):
        with suppress(OSError):
            if not folder.name.endswith(_checksum(folder)):
                shutil.rmtree(folder)
    if sound := next(_root().glob(f"{_name(key)}-*"), None):
        yield sound if os.access(sound, os.W_OK) and sound.name.endswith(_checksum(sound)) else None
        return
    try:
        _root().mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=".draft-", dir=_root()))
    except OSError:
        yield None
        return
    try:
        if shutil.disk_usage(draft).free < ROOM:
            yield None
            return
        yield draft
        with suppress(OSError):  # another process was quicker
            draft.rename(draft.with_name(f"{_name(key)}-{_checksum(draft)}"))
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _root() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("rlkatas"))


def _name(key: str) -> str:
    return hashlib.sha256(f"{key} {_install()}".encode()).hexdigest()[:24]


@cache
def _install() -> str:
    """Changes with Python, numpy and the compiler's own source."""
    sources = sorted(Path(__file__).with_name("compiling").glob("*.py"))
    return f"{sys.version} {sys.prefix} {np.__version__} {[f.stat().st_mtime_ns for f in sources]}"


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
