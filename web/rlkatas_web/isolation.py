"""A terminal gives each check a new process. Here one Python lasts, so it is tidied instead."""

import builtins
import io
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path

import numpy as np

from rlkatas_dojo.grading.prints import Prints


@contextmanager
def listening(prints: Prints) -> Iterator[None]:
    """What is printed goes to `prints`, and `input()` finds nobody there."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        with redirect_stdout(prints), redirect_stderr(prints):
            yield
    finally:
        sys.stdin = stdin


@contextmanager
def afresh(folder: Path) -> Iterator[None]:
    """Run a kata's folder with fixed seeds, and then forget its modules and common settings."""
    path, depth, names = list(sys.path), sys.getrecursionlimit(), dict(vars(builtins))
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    invalidate_caches()
    try:
        with chdir(folder), np.errstate(), np.printoptions(), warnings.catch_warnings():
            yield
    finally:
        vars(builtins).update(names)
        sys.path[:] = path
        sys.setrecursionlimit(depth)
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder.parent)):
                del sys.modules[name]
