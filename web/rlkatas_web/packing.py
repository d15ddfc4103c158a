"""Write what the page loads: the course, and Python's files with their bytecode.

The build runs this under Pyodide, so a plugin that cannot load in a browser stops it.
"""

import json
import py_compile
import sys
import tempfile
import warnings
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path, PurePath
from zipfile import ZipFile

import rlkatas
from rlkatas_registry import blame
from rlkatas_web.course import course_of
from rlkatas_web.dojo.desk import Work, laid_out
from rlkatas_web.site import HOME, Site, this_site

UNUSED_FOLDERS = {"__pycache__", "f2py", "include", "tests"}
UNUSED_SUFFIXES = {".a", ".h", ".pxd", ".pyi"}


def pack(built: str) -> str:
    """What is wrong with the facilitator's choices, if anything is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            course = course_of(this_site())
            _try_added_katas(this_site())
    except rlkatas.RlkatasError as error:
        return str(error).replace(f"{HOME}/plugins/", "")
    Path(built, "course.json").write_text(json.dumps(course), encoding="utf-8")
    import_module("rlkatas_web.calls")
    repr(rlkatas.train("frozen-lake", "q-learning", episodes=5))
    # Compiling these would take a browser seconds, at every visit.
    used = {getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values()}
    _pack_packages(Path(built, "packages.zip"), used)
    _pack_standard_library(Path(built, "stdlib.zip"), used)
    return ""


def _try_added_katas(site: Site) -> None:
    for name, kata in site.katas.items():
        if not kata.needs_processes and not kata.folder.is_relative_to(HOME / "rlkatas_dojo"):
            work = Work(files={f"{name}/kata.py": kata.text("solution.py")}, progress={})
            with blame(f"The kata {name}"), laid_out(site, work) as workspace:
                verdict = workspace.check(name)
            if verdict.status != "passed":
                raise rlkatas.RlkatasError(
                    f"The solution of the kata {name} does not pass in a browser. If it needs a "
                    f"terminal, give its Kata needs_processes=True.\n{verdict}"
                )


def _pack_packages(target: Path, used: set[str | None]) -> None:
    with ZipFile(target, "w") as archive:
        for file in sorted(HOME.rglob("*")):
            if file.is_file() and _is_needed(name := file.relative_to(HOME)):
                _add(archive, str(name), source := file.read_bytes())
                if file.suffix == ".py" and str(file) in used:
                    _add(archive, cache_from_source(name), _bytecode(source, str(file)))


def _is_needed(path: PurePath) -> bool:
    if path.parts[0] == "numpy":
        return UNUSED_FOLDERS.isdisjoint(path.parts) and path.suffix not in UNUSED_SUFFIXES
    # direct_url.json holds a path of the machine that built the site.
    return {"__pycache__", "direct_url.json", "RECORD"}.isdisjoint(path.parts) and path.parts[
        0
    ] != "bin"


def _pack_standard_library(target: Path, used: set[str | None]) -> None:
    [home] = [path for path in sys.path if path.endswith(".zip")]
    with ZipFile(home) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            _add(new, name, source := old.read(name))
            if name.endswith(".py") and f"{home}/{name}" in used:
                _add(new, f"{name}c", _bytecode(source, f"{home}/{name}"))


def _add(archive: ZipFile, name: str, content: bytes) -> None:
    """With no date, so that an unchanged archive keeps its name and its place in a cache."""
    with archive.open(name, "w") as member:
        member.write(content)


def _bytecode(source: bytes, name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        file, compiled = Path(folder, "module.py"), Path(folder, "module.pyc")
        file.write_bytes(source)
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(file), str(compiled), name, doraise=True, invalidation_mode=mode)
        return compiled.read_bytes()
