"""The commands that list, print, check and scaffold plugins."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

import rlkatas
from rlkatas.base.wording import columns, settings
from rlkatas.cli import arguments as arg
from rlkatas.cli.reply import CHECK_FAILED, DONE, Reply


def list_plugins(context: Context) -> Reply:
    """List the environments and agents, with their parameters."""
    found = rlkatas.list_plugins(context.obj.plugins)
    sections = ("\n".join(_section(kind, found[kind])) for kind in ("environments", "agents"))
    return Reply("\n\n".join(sections), lambda: found)


def _section(kind: str, plugins: list[dict[str, Any]]) -> Iterator[str]:
    origin = None
    first_with: dict[str, str] = {}  # each parameter is spelled out once
    for plugin in plugins:
        if plugin["origin"] != origin:
            yield f"{kind.title()} from {(origin := plugin['origin'])}"
            first_with.clear()
        yield f"  {plugin['name']}: {plugin['summary']}".removesuffix(": ")
        rows = []
        shared: dict[str, list[str]] = {}
        for parameter in plugin["parameters"]:
            name, default = parameter["name"], parameter["default"]
            if (owner := first_with.setdefault(repr(parameter), plugin["name"])) != plugin["name"]:
                shared.setdefault(owner, []).append(name)
            else:
                meaning = ": ".join(filter(None, [parameter["help"], parameter["allowed"]]))
                rows.append(
                    (f"    {name if default is None else settings({name: default})}", meaning)
                )
        yield from columns(rows).splitlines()
        yield from (f"    as for {owner}: {', '.join(names)}" for owner, names in shared.items())


def table(
    context: Context,
    env: arg.Env,
    env_params: arg.EnvParams = None,
    given: Annotated[str | None, Option("--state", metavar="STATE", help="Only its rows.")] = None,
    gamma: arg.Gamma = None,
) -> Reply:
    """Print the transition table as CSV."""
    from rlkatas.tables.csv_reading import COLUMNS
    from rlkatas.tables.text import csv_lines, transitions

    built = rlkatas.build_table(
        env, arg.pairs(env_params), gamma=gamma, plugins=context.obj.plugins
    )
    state = None if given is None else built.number_of(given)

    def data() -> dict[str, Any]:
        about = {"fingerprint": built.fingerprint, "actions": built.actions, "columns": COLUMNS}
        about |= {} if isinstance(built.states, range) else {"states": built.states}
        return about | {"gamma": built.gamma, "rows": list(transitions(built, state))}

    return Reply(csv_lines(built, state), data)


def check(
    context: Context,
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Environments, agents or katas. Default: all."),
    ] = None,
    env_params: arg.EnvParams = None,
    agent_params: arg.AgentParams = None,
    reference: Annotated[
        Path | None, Option(metavar="FILE.csv", help="The table that it must equal.")
    ] = None,
    fingerprint: Annotated[
        str | None, Option(metavar="HEX", help="The digest that it must have.")
    ] = None,
    gamma: arg.Gamma = None,
    jobs: arg.Jobs = None,
) -> Reply:
    """Hold plugins to their contracts.

    With --plugin and no NAME, it checks what that file offers.
    """
    with arg.progress_bar() as progress:
        report = rlkatas.check(
            *names or (), env_params=arg.pairs(env_params), agent_params=arg.pairs(agent_params),
            reference=reference, fingerprint=fingerprint, gamma=gamma, jobs=jobs,
            plugins=context.obj.plugins, progress=progress,
        )  # fmt: skip
    return Reply(report, report.summary, DONE if report.passed else CHECK_FAILED)


def new(
    context: Context,
    kind: Annotated[str, Argument(metavar="env|agent|kata", help="What the plugin offers.")],
    name: Annotated[str, Argument(metavar="NAME", help="Letters, digits and dashes.")],
) -> Reply:
    """Start a plugin package in the folder rlkatas-NAME."""
    folder = rlkatas.new(kind, name, plugins=context.obj.plugins)
    steps = f'Made {folder}. Next:\n  cd {folder}\n  pip install -e ".[test]"\n  pytest'
    return Reply(steps, lambda: {"folder": folder})
