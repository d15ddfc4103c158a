"""Make sure that a kata is fair. `rlkatas check` calls this."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from rlkatas_dojo.folder import FILES, KataFolder
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.grader import run_jobs
from rlkatas_dojo.grading.verdicts import Pitfall, Verdict


def faults(kata: KataFolder) -> Iterator[tuple[str, str, str]]:
    """The stub must fail, both solutions pass, and each pitfall get its own diagnosis."""
    if missing := [file for file in FILES if not (kata.folder / file).is_file()]:
        yield "files", f"{missing[0]} in {kata.folder}", "none"
        return
    if not kata.hints:
        yield "files", "a hint in hints.md", "none"
    if (solution := kata.text("solution.py")) == kata.text("twin.py"):
        yield "twin", "a solution that is written differently", "a copy"
    if (blocks := tasks.count(kata)) and (listed := tasks.listed(kata)) not in (0, blocks):
        yield "tasks", f"a task block for each of the README's {listed} tasks", str(blocks)
    pitfalls = pitfalls_of(kata)
    if len({p.name for p in pitfalls} | {p.diagnosis for p in pitfalls}) < 2 * len(pitfalls):
        yield "pitfalls", "each to have its own name and diagnosis", "two alike"
    for pitfall in pitfalls:
        if pitfall.right not in solution:
            yield "pitfalls", f"{pitfall.right!r}, from {pitfall.name}, in solution.py", "none"
    # Each trial: its rule, the job, the source, and the status or pitfall that it must get.
    trials = [
        ("stub", "check", kata.text("stub.py"), "not-started"),
        ("solution", "check", solution, "passed"),
        ("twin", "check", kata.text("twin.py"), "passed"),
        ("examples", "examples", solution, "passed"),
        *(("pitfalls", "check", p.spoil(solution), p.name) for p in pitfalls),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"kata_{number}.py") for number in range(len(trials))]
        for file, (_, _, source, _) in zip(files, trials, strict=True):
            file.write_text(source, encoding="utf-8")
        verdicts = run_jobs(
            kata, [(trial[1], file) for trial, file in zip(trials, files, strict=True)]
        )
    for (rule, _, _, wanted), verdict in zip(trials, verdicts, strict=True):
        if wanted != (verdict.pitfall if rule == "pitfalls" else verdict.status):
            yield rule, f"the verdict {wanted}", _in_brief(verdict)


def pitfalls_of(kata: KataFolder) -> list[Pitfall]:
    """The known mistakes that its checks.py names."""
    names = kata.checks()
    return [value for value in names.values() if isinstance(value, Pitfall)]


def _in_brief(verdict: Verdict) -> str:
    return f"{verdict.pitfall or verdict.status} ({' '.join(verdict.message.split()):.300})"
