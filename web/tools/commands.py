"""Run pip, npm and node."""

import shutil
import subprocess
import sys
from pathlib import Path

WEB = Path(__file__).resolve().parent.parent
LINES_SHOWN = 15


class BuildError(Exception):
    """Its message names the cause."""


def run(*command: object, folder: Path | None = None, failure: str = "") -> None:
    done = subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        said = (done.stderr.strip() or done.stdout.strip()).splitlines()[-LINES_SHOWN:]
        raise BuildError("\n".join(filter(None, [failure, *said])))


def pip(*arguments: object, failure: str) -> None:
    run(sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments, failure=failure)


def node(script: str, *arguments: Path) -> None:
    run(_program("node"), WEB / "tools" / script, *arguments, folder=WEB)


def npm_install() -> None:
    """Install what the lock file says, unless that has been done since it changed."""
    installed = WEB / "node_modules" / ".package-lock.json"
    lock = WEB / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        run(_program("npm"), "ci", "--ignore-scripts", folder=WEB, failure="npm ci failed:")


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise BuildError(f"{name} was not found. Building the site needs Node.js 20 or later.")
