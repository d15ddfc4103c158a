"""Make each task of each kata a test. A workspace's pytest.ini turns this on."""

import sys
from collections.abc import Generator, Iterator
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from rlkatas import RlkatasError
from rlkatas.authoring import Registry
from rlkatas_dojo.catalogue import Catalogue
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.grader import grade
from rlkatas_dojo.grading.locating import locate
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.progress import tasks_passed
from rlkatas_dojo.settings import Settings


@cache
def _katas() -> Catalogue:
    return Catalogue(Registry())


class KataFile(pytest.File):
    """A kata.py. It is graded once, in a process of its own, when its first test runs."""

    def collect(self) -> Iterator[pytest.Item]:
        for number in range(1, max(tasks.count(_katas()[self.path.parent.name]), 1) + 1):
            yield TaskTest.from_parent(self, name=f"test_task_{number}", file=self, number=number)

    @cached_property
    def verdict(self) -> Verdict:
        kata = _katas()[self.path.parent.name]
        if kata.is_stub(self.path):
            return Verdict(
                "not-started", "Read README.md, and write your answer in kata.py.", task=1
            )
        return locate(kata, self.path, grade(kata, self.path))


class TaskTest(pytest.Item):
    def __init__(self, *, file: KataFile, number: int, **others: Any) -> None:
        super().__init__(**others)
        self.file, self.number = file, number

    def runtest(self) -> None:
        verdict = self.file.verdict
        if verdict.status == "passed" or self.number <= tasks_passed(verdict):
            return
        if self.number > (first := tasks_passed(verdict) + 1):
            # Not a skip, which a classroom's CI would count as a success.
            pytest.fail(f"Not checked until task {first} passes.", pytrace=False)
        pytest.fail(f"{verdict.status}\n\n{verdict}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}, task {self.number}"


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    if file_path.name == "kata.py" and file_path.parent.name in _katas():
        # In place of pytest's own, which would import the file here, with no time limit.
        return [KataFile.from_parent(parent, path=file_path)]
    return collectors


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Follow the track, so that `pytest -x` stops at the task to work on."""
    try:
        order = [*(Settings.read(config.rootpath).track or []), *_katas(), None]
    except RlkatasError as error:
        raise pytest.UsageError(str(error)) from error
    items.sort(key=lambda item: order.index((home := _home(item)) and home.name))


def pytest_collectstart(collector: pytest.Collector) -> None:
    _imports.enter(_home(collector))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    _imports.enter(_home(item))


def _home(node: pytest.Item | pytest.Collector) -> Path | None:
    """The kata folder that a test is in."""
    folders = (node.path, *node.path.parents)
    return next((f for f in folders if f.name in _katas() and (f / "kata.py").is_file()), None)


class _Imports:
    """Every folder has a module `kata`, and Python keeps only one. So each gets its turn."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self.put_aside: dict[Path, dict[str, ModuleType]] = {}

    def enter(self, folder: Path | None) -> None:
        if folder == self.folder:
            return
        if self.folder:
            inside = str(self.folder / "_")[:-1]  # with its closing slash
            own = [n for n, m in list(sys.modules.items()) if _file_of(m).startswith(inside)]
            self.put_aside[self.folder] = {name: sys.modules.pop(name) for name in own}
            sys.path[:] = [entry for entry in sys.path if entry != str(self.folder)]
        if folder:
            sys.modules.update(self.put_aside.pop(folder, {}))
            sys.path.insert(0, str(folder))
        self.folder = folder


def _file_of(module: ModuleType) -> str:
    return str(getattr(module, "__dict__", {}).get("__file__"))  # getattr would wake a lazy module


_imports = _Imports()
