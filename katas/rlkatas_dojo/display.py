"""Show verdicts and pay-offs in the terminal."""

import shutil
import sys
import time
from pathlib import Path

import typer

from rlkatas_dojo.grading.grader import pay_off
from rlkatas_dojo.grading.locating import locate
from rlkatas_dojo.grading.verdicts import Verdict
from rlkatas_dojo.kata import Kata
from rlkatas_dojo.progress import boxes

COLOURS = {"passed": "green", "not-started": "blue", "in-progress": "blue"}
REPLAY_SECONDS = 4


def show_verdict(heading: str, kata: Kata, file: Path, verdict: Verdict, own: str | None) -> None:
    """The verdict at once, and then the line to look at. `own` names a kata of this workspace."""
    status = typer.style(verdict.status, fg=COLOURS.get(verdict.status, "yellow"), bold=True)
    typer.echo(f"{heading}: {status}")
    if verdict.tasks:
        typer.echo(boxes(verdict))
    if text := str(verdict):
        typer.echo("\n" + (text.replace("README.md", f"{own}/README.md") if own else text))
    if news := locate(kata, file, verdict).message.removeprefix(verdict.message).strip():
        typer.echo(f"\n{Verdict(verdict.status, news)}")  # wrapped as the rest was
    if own and verdict.status == "wrong":
        typer.echo(f"\nFor a hint: rlkatas dojo hint {own}")


def show_pass(name: str) -> None:
    """Said last, since the verdict has scrolled off a small screen by now."""
    typer.secho(f"Passed {name}.", fg="green", bold=True)


def show_pay_off(kata: Kata, file: Path, plot: Path | None = None) -> None:
    """Replay an episode in place on a terminal, then give the curve and the score."""
    result = pay_off(kata, file, plot)
    if result.status != "passed":
        typer.echo(
            f"\nThe kata has passed, but your code did not get through a full run.\n{result}"
        )
        return
    if result.frames:
        typer.echo()
        _replay(result.frames)
    typer.echo(f"\n{result.message}")


def clipped(table: str) -> str:
    """On a terminal, long rows lose their ends, since a wrapped row breaks the columns."""
    if not sys.stdout.isatty():
        return table
    width = shutil.get_terminal_size().columns
    rows = table.split("\n")
    return "\n".join(row if len(row) <= width else f"{row[: width - 3]}..." for row in rows)


def _replay(frames: list[str]) -> None:
    if not sys.stdout.isatty():
        typer.echo(frames[-1])
        return
    from rlkatas.authoring import screen

    with screen() as show:
        for frame in frames:
            show(frame)
            time.sleep(min(0.25, REPLAY_SECONDS / len(frames)))
