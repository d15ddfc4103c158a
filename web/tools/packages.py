"""Install rlkatas and a facilitator's plugins into one folder, for the browser's Python."""

import json
import re
import shutil
import tempfile
from importlib.metadata import Distribution, distributions
from pathlib import Path

from tools.commands import WEB, BuildError, pip

NEEDED = ("numpy", "pluggy", "lazy-loader")  # of rlkatas's own dependencies


def install_packages(target: Path, plugins: list[str]) -> None:
    files = [Path(plugin).expanduser() for plugin in plugins if plugin.endswith(".py")]
    _copy_files(files, target / "plugins")
    with tempfile.TemporaryDirectory() as wheels:
        for package in [str(WEB.parent), *(p for p in plugins if not p.endswith(".py"))]:
            pip("wheel", "--no-deps", "--wheel-dir", wheels, _source(package),
                failure=f"{package} could not be built:")  # fmt: skip
        # Without their dependencies, since no index has rlkatas and most of its own are not needed.
        _install(target, ["--no-deps", *map(str, Path(wheels).iterdir())])
    installed = list(distributions(path=[str(target)]))
    own = [_name_in(package.name) for package in installed]
    needs = [need for package in installed for need in _needs(package)]
    for each in installed:
        is_plugin = each.entry_points.select(group="rlkatas")
        if not is_plugin and _name_in(each.name) not in map(_name_in, needs):
            raise BuildError(f"{each.name} is no plugin: it has no entry point under `rlkatas`.")
    _install(target, [need for need in needs if _name_in(need) not in own])


def _source(package: str) -> str:
    """A folder called `maze` is meant before a stranger's package of that name."""
    path = Path(package).expanduser()
    if path.exists():
        return str(path.resolve())
    if "==" in package or "://" in package:
        return package
    raise BuildError(f"There is no {package}. For a package from an index, give NAME==VERSION.")


def _copy_files(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True)
    for file in files:
        if not file.is_file():
            raise BuildError(f"There is no plugin file at {file}.")
        if (folder / file.name).exists():
            raise BuildError(f"Two plugin files are called {file.name}. Rename one.")
        shutil.copyfile(file, folder / file.name)


def _install(target: Path, arguments: list[str]) -> None:
    lock = json.loads((WEB / "node_modules" / "pyodide" / "pyodide-lock.json").read_bytes())["info"]
    pip(
        "install", "--target", target, "--no-compile", "--only-binary", ":all:",
        "--python-version", lock["python"],
        "--ignore-requires-python",  # an older pip would compare with its own Python
        "--platform", f"pyemscripten_{lock['abi_version']}_wasm32", *arguments,
        failure="A browser can run only packages in pure Python, or with a wheel for Pyodide:",
    )  # fmt: skip


def _needs(package: Distribution) -> list[str]:
    needs = [need for need in package.requires or [] if "extra ==" not in need]
    return [need for need in needs if package.name != "rlkatas" or _name_in(need) in NEEDED]


def _name_in(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
