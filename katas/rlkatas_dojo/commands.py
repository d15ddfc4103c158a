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
from rlkatas_dojo.catalogue import Catalogue, file_meant
from rlkatas_dojo.grade_command import grade as grade_class
from rlkatas_dojo.grading.grader import grade
from rlkatas_dojo.grading.locating import locate
from rlkatas_dojo.progress import tasks_passed
from rlkatas_dojo.tracks import TRACKS
from rlkatas_dojo.workspace import Workspace, root_of

dojo = typer.Typer(
    help="Work through the katas, with a grader that names your mistake.", no_args_is_help=True
)

Name = Annotated[str | None, Argument(metavar="[NAME]", help="A kata's name or number.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]


@dojo.command()
def start(
    context: Context,
    folder: Annotated[Path, Argument(metavar="DIR")],
    track: Annotated[
        str | None,
        Option(metavar="NAME", help=f"{', '.join(TRACKS)}, all, or katas with commas between."),
    ] = None,
    solutions: Annotated[
        bool | None, Option("--solutions/--no-solutions", help="Turn `dojo solution` on or off.")
    ] = None,
) -> Reply:
    """Make a workspace, or add new katas to one."""
    if folder.exists() and not folder.is_dir():
        raise RlkatasError(f"{folder} is a file. Name a folder for the workspace.")
    added = Workspace(folder, context.obj.plugins).fill(track, solutions)
    news = f"Added the katas {', '.join(added)}." if added else "No kata was missing."
    news = fill(news, 80, break_on_hyphens=False)
    enter = "" if folder.samefile(".") else f"  cd {quote(str(folder))}\n"
    steps = f"{news}\n\nNext:\n{enter}  rlkatas dojo watch"
    return Reply(steps, lambda: {"folder": folder, "added": added})


@dojo.command("list")
def list_katas(context: Context) -> Reply:
    """Show the katas, and how far you are."""
    workspace = Workspace.around(Path.cwd(), context.obj.plugins)
    katas, rows = [], []
    for name in workspace.track:
        verdict, title = workspace.standing(name), workspace.katas[name].title
        number, done = workspace.katas.number(name), tasks_passed(verdict)
        kata = {"number": number, "name": name, "status": verdict.status, "title": title}
        katas.append(kata | {"tasks_passed": done, "tasks": verdict.tasks})
        tasks = f"{done}/{verdict.tasks}" if verdict.tasks else ""
        rows.append((f"{number:>2}", name, verdict.status, tasks, title))
    passed = sum(kata["status"] == "passed" for kata in katas)
    table = display.clipped(columns([("", "kata", "status", "tasks", ""), *rows]))
    return Reply(f"{table}\n\n{passed} of {len(katas)} passed.", lambda: {"katas": katas})


@dojo.command()
def check(
    context: Context,
    given: Annotated[
        str | None,
        Argument(metavar="[NAME|PATH]", help="A kata's name or number, or any file or folder."),
    ] = None,
    kata_name: Annotated[
        str | None, Option("--kata", metavar="NAME", help="The kata that PATH answers.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE.png", help="After a pass, draw its curves.")
    ] = None,
    debug: Annotated[
        bool, Option("--debug", help="Stop in a debugger on the failing case.")
    ] = False,
) -> Reply:
    """Grade a kata once."""
    if debug and context.obj.as_json:
        raise RlkatasError("A debugger needs the terminal. Leave out --debug or --json.")
    name, file, workspace = _answer(context, given, kata_name)
    kata = Catalogue(context.obj.plugins)[name]
    if debug and file.is_file():
        from rlkatas_dojo.grading import in_process

        in_process.debug(kata, file)
        typer.echo()
    verdict = workspace.check(name) if workspace else grade(kata, file)
    has_passed = verdict.status == "passed"
    if context.obj.as_json:
        verdict = locate(kata, file, verdict)
    elif workspace:
        display.show_verdict(workspace.heading(name), kata, file, verdict, own=name)
    else:
        display.show_verdict(f"{file}, as {name}", kata, file, verdict, own=None)
    if has_passed and (plot or not context.obj.as_json):
        display.show_pay_off(kata, file, plot)
        typer.echo()
        display.show_pass(name)
    data = {"name": name, "file": file} | asdict(verdict)
    del data["frames"]
    return Reply("", lambda: data, status=int(not has_passed))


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
        return Reply("Every kata has passed. Well done!")
    return Reply("")


@dojo.command()
def hint(context: Context, name: Name = None) -> Reply:
    """Give one more hint."""
    workspace, name = _open(context, name)
    hints, total = workspace.hints(name)
    parts = [f"Hint {place} of {total}:\n{text}" for place, text in enumerate(hints, start=1)]
    if len(hints) == total:
        answer = f" To see an answer: rlkatas dojo solution {name}" * workspace.settings.solutions
        parts.append(f"That is all for now.{answer}")
    text = "\n\n".join([workspace.heading(name), *parts])
    return Reply(text, lambda: {"name": name, "hints": hints, "total": total})


@dojo.command()
def solution(context: Context, name: Name = None, yes: Yes = False) -> Reply:
    """Print a whole kata.py that passes."""
    workspace, name = _open(context, name)
    if not workspace.settings.solutions:
        raise RlkatasError(f"Solutions are off in this workspace. Try: rlkatas dojo hint {name}")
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


dojo.command("grade")(grade_class)


def _answer(
    context: Context, given: str | None, kata: str | None
) -> tuple[str, Path, Workspace | None]:
    """The kata and the file to check, and the workspace if that file is its own."""
    if given is None or (file := file_meant(given)) is None:
        if given and kata:
            raise RlkatasError(f"--kata goes with a file, and {given} is not one.")
        workspace, name = _open(context, given or kata)
        return name, workspace.file(name), workspace
    katas = Catalogue(context.obj.plugins)
    name = katas.named(kata) if kata else katas.answered_by(file)
    root = root_of(Path.cwd())
    if root and (root / name / "kata.py").resolve() == file.resolve():
        return name, root / name / "kata.py", Workspace(root, context.obj.plugins)
    return name, file.resolve(), None


def _open(context: Context, name: str | None) -> tuple[Workspace, str]:
    workspace = Workspace.around(Path.cwd(), context.obj.plugins)
    return workspace, workspace.choose(name, Path.cwd())
