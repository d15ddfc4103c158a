"""The `rlkatas dojo grade` command."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from rlkatas import Reply, RlkatasError, RlkatasWarning
from rlkatas.authoring import destination
from rlkatas_dojo.catalogue import Catalogue
from rlkatas_dojo.submissions import submissions_in
from rlkatas_dojo.tracks import katas_of

ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")


def grade(
    context: Context,
    folder: Annotated[Path, Argument(metavar="DIR", help="Holds a folder for each learner.")],
    out: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write a row for each learner and kata.")
    ] = None,
    track: Annotated[
        str | None, Option(metavar="NAME", help="Mark only this track, or these katas.")
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Use no more cores than this.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> Reply:
    """Mark a whole class. This runs the learners' code."""
    from rlkatas_dojo import mark_sheet, marking  # here, so that other commands start quickly

    if not folder.is_dir():
        raise RlkatasError(f"{folder} is not a folder. Name one with a folder for each learner.")
    out = out and destination(out, [".csv"])
    katas = Catalogue(context.obj.plugins)
    submissions = submissions_in(folder, katas)
    handed_in = [name for name in katas if any(name in each.files for each in submissions)]
    names = handed_in if track is None else katas_of(track, list(katas))
    if packed := [p.name for p in sorted(folder.iterdir()) if p.suffix.lower() in ARCHIVES]:
        warnings.warn(f"Not marked until unpacked: {', '.join(packed)}.", RlkatasWarning, 1)
    if not handed_in:
        raise RlkatasError(f"{folder} holds no work, such as LEARNER/q-learning/kata.py.")
    typer.echo(f"This runs the learners' code in {folder}, with your rights.", err=True)
    if not yes and sys.stdin.isatty() and not typer.confirm("Go on?", err=True):
        raise RlkatasError("Nothing was run.")
    marks = marking.mark(submissions, katas, names, jobs, _count)
    if out:
        mark_sheet.write(marks, out)
    rows = [mark_sheet.row(mark) for mark in marks]
    return Reply(mark_sheet.at_a_glance(marks, katas), lambda: {"marks": rows})


def _count(done: int, total: int) -> None:
    if sys.stderr.isatty():
        typer.echo(f"\rRan {done} of {total} different answers.", err=True, nl=done == total)
