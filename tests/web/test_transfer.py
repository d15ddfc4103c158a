"""Work goes out as a workspace, and comes back as people really pack it."""

import io
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlkatas import RlkatasError
from rlkatas_web.dojo.exporting import export
from rlkatas_web.dojo.importing import read_upload
from rlkatas_web.site import Site

CODE = "x = 'é'\n"


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writing:
        for name, content in members.items():
            writing.writestr(name, content)
    return archive.getvalue()


def read(site, content, name="work.zip"):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        return read_upload(site, folder, "returns")


@settings(max_examples=10)
@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_what_is_exported_is_imported_unchanged(site, text):
    files = {
        "q-learning/kata.py": f"\n\n{text}",
        "q-learning/kata.py.1.bak": "old",
        "notes.md": "!",
    }
    work = {"files": files, "progress": {"q-learning": {"hints": 2, "status": "passed"}}}
    back = read(site, export(Site(site.registry, "q-learning"), work))
    assert back == {"files": files, "progress": {"q-learning": {"hints": 2}}, "left_out": []}


@pytest.mark.parametrize(
    "members",
    [
        {"q-learning/kata.py": CODE},
        {"ada/week 1/Q_Learning/kata.py": CODE, "__MACOSX/ada/week 1/Q_Learning/._kata.py": "\0"},
        {"katas\\q-learning\\kata.py": "\ufeff" + CODE.replace("\n", "\r\n")},
        {"q-learning/kata.py": CODE, ".venv/big": "x" * 10**6, "q-learning/__pycache__/k.pyc": ""},
        {"Q-Learning/Kata.PY": CODE},
        {"downloads/q-learning (1).py": CODE},
        {"q-learning/kata.py": CODE, ".dojo/progress.json": "{damaged"},
    ],
    ids=["bare", "macos", "windows", "clutter", "capitals", "loose", "damaged-progress"],
)
def test_a_zip_is_read_however_it_was_made(site, members):
    assert read(site, zipped(members))["files"] == {"q-learning/kata.py": CODE}


def test_one_file_answers_the_kata_of_its_name_or_else_the_one_on_the_page(site):
    assert read(site, b"x", "Q_learning.py")["files"] == {"q-learning/kata.py": "x"}
    assert read(site, b"x", "kata.py")["files"] == {"returns/kata.py": "x"}


def test_a_file_that_cannot_be_kept_is_named(site):
    members = {"dyna/kata.py": CODE, "dyna/plot.png": b"\x89PNG\0"}
    assert read(site, zipped(members))["left_out"] == ["dyna/plot.png"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"not a zip", "cannot be read as a zip"),
        (zipped({"dyna/kata.py": CODE * 999})[:-30], "cannot be read as a zip"),
        (zipped({"essay.txt": "hello"}), "holds no work"),
        (zipped({"ada/dyna/kata.py": "", "bob/dyna/kata.py": ""}), "several workspaces"),
        (zipped({"dyna/kata.py": CODE.encode("utf-16")}), "dyna/kata.py is not UTF-8"),
        (zipped({"dyna/kata.py": "#" * 300_000}), "over 200 kB"),
        (zipped({"dyna/kata.py": "", "data": bytes(51_000_000)}), "unpacks to over 50 MB"),
        (
            zipped({"dyna/kata.py": "", ".dojo/progress.json": '{"version": 9, "katas": {}}'}),
            "newer",
        ),
    ],
    ids=["text", "cut", "no-work", "two", "utf-16", "long", "huge", "newer"],
)
def test_a_bad_import_gets_one_message(site, content, words):
    with pytest.raises(RlkatasError, match=words):
        read(site, content)
