"""Assemble the commands, run one, and turn its reply or its error into output."""

import atexit
import gc
import io
import json
import math
import shutil
import sys
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import pairwise
from typing import Annotated, Any, NoReturn, TextIO, cast

import typer

from rlkatas.base.files import KeptElsewhere
from rlkatas.base.interrupts import endings_as_interrupts
from rlkatas.cli import experiments, inspecting, watching
from rlkatas.cli.arguments import progress_bar
from rlkatas.cli.reply import BAD_INPUT, DONE, INTERRUPTED, Reply, Session
from rlkatas.cli.streams import GuardedStream
from rlkatas_registry import Registry, RlkatasError, RlkatasWarning

COMMANDS: dict[str, Any] = {
    "list": inspecting.list_plugins,
    "table": inspecting.table,
    "train": experiments.train,
    "evaluate": experiments.evaluate,
    "solve": experiments.solve,
    "sweep": experiments.sweep,
    "replay": watching.replay,
    "play": watching.play,
    "check": inspecting.check,
    "new": inspecting.new,
}
ABOUT = """Learn tabular reinforcement learning by writing it, against the exact optimum.

Begin with `rlkatas train taxi q-learning` or `rlkatas dojo start katas`."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command line, and exit."""
    if arguments is None:  # the process is ours, and imports make many objects that stay
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    as_json = "--json" in arguments and "--help" not in arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    out, err = GuardedStream(sys.stdout), GuardedStream(sys.stderr)
    with endings_as_interrupts(), redirect_stderr(cast(TextIO, err)):
        with _warnings_shown() as warned, redirect_stdout(cast(TextIO, err if as_json else out)):
            output, status = _run(arguments, as_json)
        print(output, end="\n" if output else "", file=out, flush=True)
        if out.problem:
            print(f"rlkatas: Cannot write to standard output: {out.problem}.", file=err)
    # A script must not go on to read a file that was not written.
    sys.exit(status or (BAD_INPUT if out.problem or KeptElsewhere in warned else DONE))


def _run(arguments: list[str], as_json: bool) -> tuple[str, int]:
    try:
        session = Session(Registry(_plugin_files(arguments)), as_json)
        reply = _commands(session.plugins).main(
            arguments, "rlkatas", obj=session, standalone_mode=False
        )
        if not isinstance(reply, Reply):
            reply = Reply("", status=reply if isinstance(reply, int) else 0)
        if as_json:
            return _json(reply.data()), reply.status
        if isinstance(reply.text, Iterator):
            sys.stdout.writelines(reply.text)
            return "", reply.status
        with progress_bar():  # a result computes its figures as it is printed
            return _fitted(reply.text), reply.status
    except (KeyboardInterrupt, typer.Abort):
        problem, status = "Interrupted.", INTERRUPTED
    except typer.TyperException as error:
        problem, status = getattr(error, "format_message", error.__str__)(), BAD_INPUT
    except (RlkatasError, OSError) as error:
        problem, status = str(error), BAD_INPUT
    print(problem if problem.startswith("Usage") else f"rlkatas: {problem}", file=sys.stderr)
    return (_json({"error": problem}) if as_json else ""), status


def _commands(registry: Registry) -> Any:
    app = typer.Typer(help=ABOUT, add_completion=False, rich_markup_mode=None)
    app.callback()(_options)
    offered = {entry.name: entry for entry in registry.entries("command")}
    for name, command in COMMANDS.items():
        app.command(name)(command)
    for name, entry in offered.items():
        if name in COMMANDS:
            clash = f"The plugin {entry.origin} offers the command {name!r}, which is built in."
            warnings.warn(f"{clash} Rename it to use it.", RlkatasWarning, stacklevel=1)
        elif sum(other.name == name for other in registry.entries("command")) > 1:
            continue  # the registry has reported the clash
        elif isinstance(entry.item, typer.Typer):
            app.add_typer(entry.item, name=name)
        else:
            app.command(name)(entry.item)
    return _with_shared_options(typer.main.get_command(app))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"rlkatas {version('rlkatas')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options that come before a command."""


def _shared_options(
    plugin: Annotated[
        list[str] | None, typer.Option(metavar="FILE.py", help="Load a plugin. May be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object only.")] = False,
) -> None:
    """Every command accepts these, though `main` acts on them before any command runs."""


def _with_shared_options(root: Any) -> Any:
    holder = typer.Typer(add_completion=False)
    holder.command()(_shared_options)
    shared = typer.main.get_command(holder).params
    for option in shared:
        option.expose_value = False
    commands = [root]
    for command in commands:
        command.params += shared
        commands += getattr(command, "commands", {}).values()
    return root


def _plugin_files(arguments: list[str]) -> list[str]:
    words = [
        part for a in arguments for part in (a.split("=", 1) if a.startswith("--plugin=") else [a])
    ]
    return [value for option, value in pairwise(words) if option == "--plugin"]


def _fitted(text: object) -> str:
    """On a terminal, a result's long lines break between words. Plain strings stay as they are."""
    if isinstance(text, str) or not sys.stdout.isatty():
        return str(text)
    width = shutil.get_terminal_size().columns
    lines = str(text).split("\n")
    return "\n".join(textwrap.fill(line, width, subsequent_indent="    ") for line in lines)


def _json(data: Mapping[str, Any]) -> str:
    return json.dumps(_finite(data), default=str)


def _finite(value: Any) -> Any:
    """JSON has no infinity, so what is not finite becomes null."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def _warnings_shown() -> Iterator[set[type[Warning]]]:
    """Print each warning as one line, and collect their kinds."""
    kinds: set[type[Warning]] = set()

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        kinds.add(category)
        print(f"rlkatas: {message}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("always", KeptElsewhere)
        warnings.showwarning = show
        yield kinds
