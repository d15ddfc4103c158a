"""Show verdicts and pay-offs in the terminal."""

import sys
import time
from pathlib import Path

import typer

from rlkatas_dojo.grading.grader import pay_off
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.workspace import Workspace

COLOURS = {"passed": "green", "not-started": "blue"}
REPLAY_SECONDS = 4


def heading(workspace: Workspace, name: str) -> str:
    place = list(workspace.katas).index(name) + 1
    return f"Kata {place} of {len(workspace.katas)}, {name}"


def show_verdict(workspace: Workspace, name: str, verdict: Verdict) -> None:
    status = typer.style(verdict.status, fg=COLOURS.get(verdict.status, "yellow"), bold=True)
    typer.echo(f"{heading(workspace, name)}: {status}")
    if text := str(verdict).replace("README.md", f"{name}/README.md"):
        typer.echo(f"\n{text}")
    if verdict.status == "wrong":
        typer.echo(f"\nFor a hint: rlkatas dojo hint {name}")


def show_pay_off(workspace: Workspace, name: str, plot: Path | None = None) -> None:
    """Replay an episode in place on a terminal, then give the curve and the score."""
    result = pay_off(workspace.katas[name], workspace.file(name), plot)
    if result.status != "passed":
        typer.echo(
            f"\nThe kata has passed, but your code did not get through a full run.\n{result}"
        )
        return
    typer.echo()
    if sys.stdout.isatty():
        from rlkatas.authoring import screen

        with screen() as show:
            for frame in result.frames:
                show(frame)
                time.sleep(min(0.25, REPLAY_SECONDS / len(result.frames)))
    else:
        typer.echo(result.frames[-1])
    typer.echo(f"\n{result.message}")
