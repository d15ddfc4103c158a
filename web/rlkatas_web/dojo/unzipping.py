"""Unpack a learner's zip, without what no workspace needs."""

import lzma
import re
import zipfile
import zlib
from pathlib import Path

from rlkatas import RlkatasError

LARGEST_ZIP, MOST_MEMBERS = 50_000_000, 5_000  # unpacked, without hidden and installed files
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError)


def unzip(archive: Path, target: Path) -> None:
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
                member.filename = re.sub(r"(?i)\bkata\.py$", "kata.py", member.filename)
                zipped.extract(member, target)
    except BAD_ZIP as error:
        raise RlkatasError(
            f"{archive.name} cannot be read as a zip file. Choose a workspace's zip or "
            "folder, or a kata's .py file."
        ) from error


def _is_wanted(path: str) -> bool:
    folders = path.replace("\\", "/").split("/")[:-1]
    hidden = [name for name in folders if name.startswith(".") and name not in (".", ".dojo")]
    return not hidden and "site-packages" not in folders
