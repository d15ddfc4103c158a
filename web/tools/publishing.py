"""Put a finished site in its place. Only the files of an earlier build are ever replaced."""

import shutil
from pathlib import Path

from tools.commands import BuildError

PAGE, ASSETS = "index.html", "rlkatas-assets"


def check_target(out: Path) -> None:
    if files := [path for path in (out, *out.parents) if path.is_file()]:
        raise BuildError(f"{files[0]} is a file. Name a folder for the site.")
    if (out / PAGE).exists() and ASSETS.encode() not in (out / PAGE).read_bytes():
        raise BuildError(f"{out} holds another site's {PAGE}. Name a folder of its own.")


def publish(site: Path, out: Path) -> None:
    """Assets are named by their contents, so the site works at every moment of this."""
    (out / ASSETS).mkdir(parents=True, exist_ok=True)
    for file in [*(site / ASSETS).iterdir(), site / PAGE]:
        draft = shutil.copyfile(file, out / ASSETS / "draft")
        draft.replace(out / file.relative_to(site))
    for file in (out / ASSETS).iterdir():
        if file.is_file() and not (site / ASSETS / file.name).exists():
            file.unlink()
