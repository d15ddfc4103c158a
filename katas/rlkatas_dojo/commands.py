"""The `rlkatas dojo` commands."""

import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from shlex import quote
from textwrap import fill
from typing import Annotated

import typer
from typer import Argument, Context, Option

from rlkatas import Reply, RlkatasError
from rlkatas.authoring import columns
from rlkatas_dojo import display, watching
from rlkatas_dojo.workspace import Workspace

dojo = typer.Typer(
    help="Work through the katas, with a grader that names your mistake.", no_args_is_help=True
)

Name = Annotated[str | None, Argument(metavar="[NAME]", help="A kata's name or number.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]


@dojo.command()
def start(context: Context, folder: Annotated[Path, Argument(metavar="DIR")]) -> Reply:
    """Make a workspace, or add new katas to one."""
    if folder.exists() and not folder.is_dir():
        raise RlkatasError(f"{folder} is a file. Name a folder for the workspace.")
    added = Workspace(folder, context.obj.plugins).fill()
    news = f"Added the katas {', '.join(added)}." if added else "The workspace has every kata."
    news = fill(news, 80, break_on_hyphens=False)
    enter = "" if folder.samefile(".") else f"  cd {quote(str(folder))}\n"
    steps = f"{news}\n\nNext:\n{enter}  rlkatas dojo watch"
    return Reply(steps, lambda: {"folder": folder, "added": added})


@dojo.command("list")
def list_katas(context: Context) -> Reply:
    """Show the katas, and how far you are."""
    workspace = Workspace.around(Path.cwd(), context.obj.plugins)
    katas = [
        {"name": name, "status": workspace.status(name), "title": kata.title}
        for name, kata in workspace.katas.items()
    ]
    rows = [(f"{place:>2}", *kata.values()) for place, kata in enumerate(katas, start=1)]
    passed = sum(kata["status"] == "passed" for kata in katas)
    return Reply(f"{columns(rows)}\n\n{passed} of {len(katas)} passed.", lambda: {"katas": katas})


@dojo.command()
def check(
    context: Context,
    name: Name = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE.png", help="After a pass, draw its curves.")
    ] = None,
) -> Reply:
    """Grade a kata once."""
    workspace, name = _open(context, name)
    verdict = workspace.check(name)
    if not context.obj.as_json:
        display.show_verdict(workspace, name, verdict)
    if verdict.status == "passed" and (plot or not context.obj.as_json):
        display.show_pay_off(workspace, name, plot)
    data = {"name": name} | {
        key: value for key, value in asdict(verdict).items() if key != "frames"
    }
    return Reply("", lambda: data, status=int(verdict.status != "passed"))


@dojo.command()
def watch(
    context: Context,
    name: Name = None,
    poll: Annotated[bool, Option("--poll", help="For drives that do not announce saves.")] = False,
) -> Reply:
    """Grade on every save, and move on after a pass."""
    workspace, name = _open(context, name)
    with suppress(KeyboardInterrupt):
        watching.watch(workspace, name, poll)
        return Reply("\nEvery kata has passed. Well done!")
    return Reply("")


@dojo.command()
def hint(context: Context, name: Name = None) -> Reply:
    """Give one more hint."""
    workspace, name = _open(context, name)
    hints, total = workspace.hints(name), len(workspace.katas[name].hints)
    parts = [f"Hint {place} of {total}:\n{text}" for place, text in enumerate(hints, start=1)]
    last = [f"That is all. To see an answer: rlkatas dojo solution {name}"] * (len(hints) == total)
    text = "\n\n".join([display.heading(workspace, name), *parts, *last])
    return Reply(text, lambda: {"name": name, "hints": hints, "total": total})


@dojo.command()
def solution(context: Context, name: Name = None, yes: Yes = False) -> Reply:
    """Print a whole kata.py that passes."""
    workspace, name = _open(context, name)
    if not yes:
        print(f"Show the solution to {name}? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise RlkatasError("The solution was not shown. Answer y, or add --yes.")
    source = workspace.katas[name].text("solution.py")
    return Reply(source.rstrip("\n"), lambda: {"name": name, "solution": source})


@dojo.command()
def reset(context: Context, name: Name = None, yes: Yes = False) -> Reply:
    """Begin a kata again. Your file is kept as a backup."""
    workspace, name = _open(context, name)
    if not yes and sys.stdin.isatty() and not typer.confirm(f"Begin {name} again?", err=True):
        return Reply("Nothing was changed.")
    backup = workspace.reset(name)
    kept = f" Your work is kept as {backup.relative_to(workspace.root)}." if backup else ""
    return Reply(
        f"{name}/kata.py is the stub again.{kept}", lambda: {"name": name, "backup": backup}
    )


def _open(context: Context, name: str | None) -> tuple[Workspace, str]:
    workspace = Workspace.around(Path.cwd(), context.obj.plugins)
    return workspace, workspace.choose(name, Path.cwd())
