"""Read what a learner brings: a workspace's folder, a zip of one, or one kata's file."""

import re
import tempfile
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from rlkatas import RlkatasError
from rlkatas_dojo.submissions import files_under, submissions_in
from rlkatas_dojo.workspace import Workspace
from rlkatas_web.dojo.unzipping import unzip
from rlkatas_web.site import Site

LARGEST_FILE, LARGEST_WORK = 200_000, 1_500_000  # bytes. A browser stores about 5 MB for a site.
MADE_BY_THE_KIT = ("README.md", "pytest.ini")


def read_upload(site: Site, folder: str, kata: str) -> dict[str, Any]:
    """The work in `folder`, and what was left out. A lone kata.py is taken to answer `kata`."""
    [given] = Path(folder).iterdir()
    if given.is_dir():
        return _read_folder(site, given, given.name, kata)
    if given.suffix.lower() == ".py":
        return _read_answers({_named_after(site, given) or kata: given})
    with tempfile.TemporaryDirectory() as unpacked:
        home = Path(unpacked, given.stem)  # a zip of one kata's files is named after the kata
        unzip(given, home)
        return _read_folder(site, home, given.name, kata)


def _named_after(site: Site, file: Path) -> str | None:
    """A second download of dyna.py is called `dyna (1).py`."""
    return site.katas.spelled(re.sub(r" ?\(\d+\)$", "", file.stem))


def _read_answers(answers: dict[str, Path]) -> dict[str, Any]:
    files = {f"{name}/kata.py": _text(file) for name, file in answers.items()}
    return {"files": files, "progress": {}, "left_out": []}


def _read_loose_files(site: Site, folder: Path, title: str, kata: str) -> dict[str, Any]:
    """Answers that are in no workspace: files that are named after katas, or a lone kata.py."""
    files = [file for file in files_under(folder) if file.suffix.lower() == ".py"]
    named = [(name, file) for file in files if (name := _named_after(site, file))]
    if not named and [file.name for file in files] == ["kata.py"]:
        named = [(kata, files[0])]
    if not named:
        raise RlkatasError(f"{title} holds no work for these katas, such as q-learning/kata.py.")
    if len(dict(named)) < len(named):
        raise RlkatasError(f"{title} holds two files for one kata. Import one of them.")
    return _read_answers(dict(named))


def _read_folder(site: Site, folder: Path, title: str, kata: str) -> dict[str, Any]:
    if name := (folder / "kata.py").is_file() and site.katas.spelled(folder.name):
        return _read_files({name: folder}, title) | {"progress": {}}
    found = [each for each in submissions_in(folder, site.katas) if each.files]
    if not found:
        return _read_loose_files(site, folder, title, kata)
    if len(found) > 1:
        names = ", ".join(each.learner for each in found[:4])
        raise RlkatasError(f"{title} holds several workspaces ({names}). Import one of them.")
    homes = {name: file.parent for name, file in found[0].files.items()}
    root = next(iter(homes.values())).parent
    try:
        progress = Workspace(root, site.registry).progress()
    except RlkatasError as error:
        if not error.__cause__:  # it is from a newer release
            raise RlkatasError(f"{title} was made by a newer rlkatas than this site.") from error
        progress = {}  # it is damaged, and the checks will find it all again
    hints = {name: _hints_given(notes) for name, notes in progress.items() if name in homes}
    return _read_files(homes | {"": root}, title) | {"progress": hints}


def _hints_given(notes: dict[str, Any]) -> dict[str, int]:
    """Verdicts are not taken on trust."""
    return {key: n for key, n in notes.items() if key.startswith("hints") and type(n) is int}


def _read_files(homes: dict[str, Path], title: str) -> dict[str, Any]:
    """`homes` holds each folder by the name that it is to have. A file goes with the first."""
    paths: dict[Path, str] = {}
    for name, home in homes.items():
        for file in files_under(home):
            if not file.name.startswith(".") and file.name not in MADE_BY_THE_KIT:
                paths.setdefault(file, (name / file.relative_to(home)).as_posix())
    files, left_out = {}, []
    for file, path in paths.items():
        try:
            files[path] = _text(file, path)
        except RlkatasError:
            if file.name == "kata.py":
                raise
            left_out.append(path)
        if sum(map(len, files.values())) > LARGEST_WORK:
            raise RlkatasError(f"{title} holds over {LARGEST_WORK / 10**6:g} MB of text.")
    return {"files": files, "left_out": left_out}


def _text(file: Path, name: str = "") -> str:
    if file.stat().st_size > LARGEST_FILE:
        raise RlkatasError(f"{name or file.name} is over {LARGEST_FILE // 1000} kB.")
    try:
        if b"\0" not in (content := file.read_bytes()):
            return decode_source(content)
    except (SyntaxError, UnicodeDecodeError, LookupError):
        pass
    raise RlkatasError(f"{name or file.name} is not UTF-8 text. Save it as that, and try again.")
