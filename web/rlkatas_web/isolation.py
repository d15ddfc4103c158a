"""A terminal gives each check a new process. Here one Python lasts, so it is tidied instead."""

import io
import logging
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType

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
    """Run a kata's folder with fixed seeds, and then undo what it did to Python's modules.

    A slip such as `np.random.seed = 0` would otherwise fail every later check.
    """
    path, depth = list(sys.path), sys.getrecursionlimit()
    namespaces = [getattr(module, "__dict__", {}) for module in sys.modules.values()]
    copies = [(names, dict(names)) for names in namespaces if type(names) is dict]
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    invalidate_caches()
    try:
        with chdir(folder), np.errstate(), np.printoptions(), warnings.catch_warnings():
            yield
    finally:
        for names, copy in copies:
            _restore(names, copy)
        logging.root.handlers.clear()
        logging.root.setLevel(logging.WARNING)
        sys.path[:] = path
        sys.setrecursionlimit(depth)
        _forget_modules(folder.parent)


def _restore(names: dict[str, object], copy: dict[str, object]) -> None:
    """A package keeps the submodules that were imported meanwhile."""
    for name in names.keys() - copy.keys():
        if not isinstance(names[name], ModuleType):
            del names[name]
    names.update(copy)


def _forget_modules(folder: Path) -> None:
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
            del sys.modules[name]
