"""The page keeps a learner's work. For each call, it is laid out as a real workspace."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict

from rlkatas_dojo.workspace import Workspace
from rlkatas_web.dojo.grading import grade
from rlkatas_web.site import Site


class Work(TypedDict):
    """The learner's files by their paths in a workspace, and each kata's progress."""

    files: dict[str, str]
    progress: dict[str, dict[str, Any]]


def write_files(root: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode(errors="replace"))


@contextmanager
def laid_out(site: Site, work: Work) -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), site.registry, grade)
        write_files(workspace.root, work["files"])
        workspace.save(work["progress"])
        yield workspace
