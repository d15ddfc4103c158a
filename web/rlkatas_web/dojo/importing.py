"""Read what a learner brings: a workspace's folder, a zip of one, or one kata's file."""

import lzma
import tempfile
import zipfile
import zlib
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from rlkatas import RlkatasError
from rlkatas_dojo.submissions import files_under, submissions_in
from rlkatas_dojo.workspace import Workspace
from rlkatas_web.site import Site

LARGEST_FILE, LARGEST_WORK = 200_000, 1_500_000  # bytes. A browser stores about 5 MB for a site.
LARGEST_ZIP, MOST_MEMBERS = 50_000_000, 5_000  # unpacked, without hidden and installed files
MADE_BY_THE_KIT = ("README.md", "pytest.ini")
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError)


def read_upload(site: Site, folder: str, kata: str) -> dict[str, Any]:
    """The work in `folder`, and what was left out. A lone kata.py is taken to answer `kata`."""
    [given] = Path(folder).iterdir()
    if given.is_dir():
        return _read_workspace(site, given, given.name)
    if given.suffix.lower() == ".py":
        name = site.katas.spelled(given.stem) or kata
        return {"files": {f"{name}/kata.py": _text(given)}, "progress": {}, "left_out": []}
    with tempfile.TemporaryDirectory() as unpacked:
        home = Path(unpacked, given.stem)  # a zip of one kata's files is named after the kata
        _unzip(given, home)
        return _read_workspace(site, home, given.name)


def _unzip(archive: Path, target: Path) -> None:
    target.mkdir(exist_ok=True)
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = [member for member in zipped.infolist() if _is_wanted(member.filename)]
            if len(members) > MOST_MEMBERS or sum(m.file_size for m in members) > LARGEST_ZIP:
                raise RlkatasError(
                    f"{archive.name} unpacks to over {LARGEST_ZIP // 10**6} MB or {MOST_MEMBERS:,} "
                    "files. Zip only the katas' folders."
                )
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as PowerShell may write it
                zipped.extract(member, target)
    except BAD_ZIP as error:
        raise RlkatasError(
            f"{archive.name} cannot be read as a zip file ({error}). Choose a workspace's zip or "
            "folder, or a kata's .py file."
        ) from error


def _is_wanted(path: str) -> bool:
    folders = path.replace("\\", "/").split("/")[:-1]
    hidden = [name for name in folders if name.startswith(".") and name not in (".", ".dojo")]
    return not hidden and "site-packages" not in folders


def _read_workspace(site: Site, folder: Path, title: str) -> dict[str, Any]:
    if name := (folder / "kata.py").is_file() and site.katas.spelled(folder.name):
        return _read_files({name: folder}, title) | {"progress": {}}
    found = [each for each in submissions_in(folder, site.katas) if each.files]
    if not found:
        raise RlkatasError(f"{title} holds no work for these katas, such as q-learning/kata.py.")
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
