"""`rlkatas new`: a plugin package that installs and passes as it is."""

import json
import re
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from rlkatas.base.files import PathLike
from rlkatas.plugins.recipes import Plugins, load_plugins
from rlkatas_registry import RlkatasError, unknown

TEMPLATES = Path(__file__).with_name("templates")
NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
LONGEST_NAME = 40


def new(kind: str, name: str, folder: PathLike = ".", plugins: Plugins = ()) -> Path:
    """Make the package `rlkatas-NAME` in the folder, for an "env", an "agent" or a "kata"."""
    registry = load_plugins(plugins)
    templates = {"env": TEMPLATES / "env", "agent": TEMPLATES / "agent"}
    templates |= {entry.name: entry.item for entry in registry.entries("template")}
    if kind not in templates:
        raise unknown("kind of plugin", kind, templates)
    name = name.strip().lower().replace("_", "-")
    if not NAME.fullmatch(name) or len(name) > LONGEST_NAME:
        raise RlkatasError(
            f"{name!r} cannot name a plugin. Use up to {LONGEST_NAME} letters, digits and dashes, "
            "beginning with a letter, as in grid-world."
        )
    target, module = Path(folder) / f"rlkatas-{name}", "rlkatas_" + name.replace("-", "_")
    if target.exists() or target.is_symlink():
        raise RlkatasError(f"{target} exists already, and is left as it is. Choose another name.")
    hook_kind = {"env": "environment"}.get(kind, kind)
    if registry.offers(hook_kind, name) or _is_imported_by_the_kit(module):
        raise RlkatasError(f"The name {name!r} is taken by an installed plugin. Choose another.")
    fields = {
        "name": name,
        "module": module,
        "kind": hook_kind,
        "Class": name.title().replace("-", "") + kind.title(),
        "rlkatas": _requirement(),
    }
    with tempfile.TemporaryDirectory(dir=folder, prefix=".rlkatas-") as scratch:
        draft = Path(scratch) / target.name
        for source in (TEMPLATES / "package", templates[kind]):
            for file in source.rglob("*.in"):
                made = draft / str(file.relative_to(source).with_suffix("")).replace(
                    "MODULE", module
                )
                made.parent.mkdir(parents=True, exist_ok=True)
                made.write_text(Template(file.read_text("utf-8")).substitute(fields), "utf-8")
        draft.rename(target)
    return target


def _is_imported_by_the_kit(module: str) -> bool:
    points = distribution("rlkatas").entry_points
    return module in {"rlkatas_registry", *(point.module.partition(".")[0] for point in points)}


def _requirement() -> str:
    """The kit, from wherever this copy was installed, so that tox finds the same one."""
    origin = json.loads(distribution("rlkatas").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"rlkatas @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"rlkatas @ {origin['url']}" if origin else "rlkatas"
