"""The arguments and options that several commands share."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rlkatas.base.files import destination
from rlkatas.base.options import MAX_STEPS, Progress, StepLimit
from rlkatas.base.progress import reporting_to
from rlkatas_registry import RlkatasError

Env = Annotated[
    str, Argument(metavar="ENV", help="See `rlkatas list`; or a CSV file of transitions.")
]
ReadyAgent = Annotated[str | None, Argument(metavar="[AGENT]", help="One that needs no training.")]
EnvParams = Annotated[
    list[str] | None,
    Option("-e", "--env-param", metavar="KEY=VALUE", help="Set a parameter of ENV."),
]
AgentParams = Annotated[
    list[str] | None,
    Option("-a", "--agent-param", metavar="KEY=VALUE", help="Set a parameter of AGENT."),
]
Episodes = Annotated[
    int | None,
    Option(metavar="N", help="Run exactly N. Otherwise, until the score is optimal or settles."),
]
Budget = Annotated[int | None, Option(metavar="STEPS", help="Give up after this many.")]
MaxSteps = Annotated[
    str | None, Option(metavar="N|none", help="The step limit, in place of the environment's.")
]
Gamma = Annotated[
    float | None, Option(metavar="G", help="The task's discount, in place of the environment's.")
]
Seed = Annotated[int, Option(metavar="N", help="Fixes everything that is random.")]
Engine = Annotated[
    str, Option(metavar="auto|python|compiled", help="Whether to compile the agent.")
]
Start = Annotated[
    str | None, Option(metavar="STATE", help="Begin in this state, such as 7 or 2,0.")
]
Load = Annotated[
    Path | None, Option(metavar="FILE", help="A saved agent, or any Q-table or policy.")
]
Save = Annotated[Path | None, Option(metavar="FILE.npz", help="Save the result, for --load.")]
Plot = Annotated[Path | None, Option(metavar="FILE.png", help="Draw it, as .png, .svg or .pdf.")]
Measures = Annotated[
    list[str] | None,
    Option("--measure", metavar="NAME", help="Record value, value_error or regret as it goes."),
]
Jobs = Annotated[
    int | None, Option(metavar="N", help="The most processes to use. Default: all cores.")
]


def pairs(given: list[str] | None) -> dict[str, str]:
    """KEY=VALUE texts as a dict."""
    found: dict[str, str] = {}
    for text in given or []:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise RlkatasError(f"Write a parameter as KEY=VALUE, not {text!r}.")
        if found.setdefault(key, value) != value:
            raise RlkatasError(f"{key} is given twice, as {found[key]} and as {value}.")
    return found


def grid(given: list[str] | None) -> dict[str, list[str]]:
    """KEY=V1,V2 texts as lists. Commas inside brackets belong to a value, as in [1,2],[3,4].

    A range of whole numbers is written 0..9.
    """
    found: dict[str, list[str]] = {}
    for key, text in pairs(given).items():
        values = found[key] = []
        for part in text.split(","):
            if values and sum(map(values[-1].count, "[{")) > sum(map(values[-1].count, "]}")):
                values[-1] += f",{part}"
            elif span := re.fullmatch(r"\s*(-?\d{1,9})\.\.(-?\d{1,9})\s*", part):
                values += map(str, range(int(span[1]), int(span[2]) + 1)[:1_000_001])
            else:
                values.append(part.strip())
    return found


def step_limit(text: str | None) -> StepLimit:
    return "default" if text is None else MAX_STEPS.check(text)


def check_output(path: Path | None, suffixes: Sequence[str]) -> None:
    """Refuse a place that cannot be written before the work, not after it."""
    if path is not None:
        destination(path, suffixes)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar on a terminal from the first report on, and nothing in a pipe."""
    if not (sys.stderr.isatty() and sys.stdout.isatty()):
        yield None
        return
    with ExitStack() as stack:

        @cache
        def started() -> Any:
            from rich import console, progress

            parts = progress.SpinnerColumn(), progress.BarColumn(24), progress.TimeElapsedColumn()
            terminal = console.Console(stderr=True)
            bar = progress.Progress(*parts, "{task.description}", console=terminal, transient=True)
            return partial(stack.enter_context(bar).update, bar.add_task("", total=None))

        def show(what: str, done: int, total: int) -> None:
            started()(description=f"{done:,} of {total:,} {what}", completed=done, total=total)

        with reporting_to(show):
            yield show
