"""Check a kata whenever its file is saved, and move on when it passes."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import typer

from rlkatas_dojo.display import show_pass, show_pay_off, show_verdict
from rlkatas_dojo.workspace import Workspace


def watch(workspace: Workspace, name: str, poll: bool) -> None:
    """Run until every kata of the track has passed."""
    seen = {kata: workspace.digest(kata) for kata in workspace.katas}
    saves = _saves(workspace, seen, poll)
    just_passed = None
    while True:
        kata, verdict = workspace.katas[name], workspace.check(name)
        show_verdict(workspace.heading(name), kata, workspace.file(name), verdict, own=name)
        if verdict.status == "passed":
            show_pay_off(kata, workspace.file(name))
            if (following := workspace.next_kata(after=name)) is None:
                typer.echo()
                show_pass(name)
                return
            just_passed, name = name, following
            typer.echo(f"\n{'=' * 72}")
            continue
        # Resolved as the workspace is: a mapped drive has no relative path to its own UNC name.
        file = os.path.relpath(workspace.file(name), Path.cwd().resolve())
        typer.echo()
        if just_passed:
            show_pass(just_passed)
            just_passed = None
        typer.echo(f"Watching {file}. Ctrl-C stops.")
        if not sys.stdout.writable():  # nobody can see the verdicts
            raise KeyboardInterrupt
        name = next(saves)
        if sys.stdout.isatty():
            typer.echo("\x1b[2J\x1b[H", nl=False)  # clear the screen
        else:
            typer.echo()


def _saves(workspace: Workspace, seen: dict[str, str], poll: bool) -> Iterator[str]:
    """The name of each kata whose files change."""
    import watchfiles

    # Events only wake us early. Comparing digests also finds saves made while we were busy.
    wakings = watchfiles.watch(
        workspace.root, step=20, rust_timeout=250, yield_on_timeout=True,
        force_polling=poll or None, poll_delay_ms=100, ignore_permission_denied=True,
    )  # fmt: skip
    for _ in wakings:
        for name in workspace.katas:
            if seen[name] != (digest := workspace.digest(name)):
                seen[name] = digest
                yield name
