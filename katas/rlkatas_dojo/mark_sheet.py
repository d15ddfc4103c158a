"""A class's marks as CSV, and at a glance."""

import csv
from collections import Counter
from pathlib import Path
from textwrap import fill

from rlkatas.authoring import columns, replacing, safe_cell
from rlkatas_dojo.catalogue import Catalogue
from rlkatas_dojo.grading.verdicts import Status
from rlkatas_dojo.marking import Mark
from rlkatas_dojo.progress import tasks_passed

SIGNS: dict[Status, str] = {
    "passed": "#",
    "in-progress": "+",
    "wrong": "x",
    "crashed": "!",
    "timeout": "t",
    "not-started": ".",
}
MOST_MISTAKES = 5


def row(mark: Mark) -> dict[str, object]:
    verdict = mark.verdict
    return {
        "learner": _printable(mark.learner),
        "kata": mark.kata,
        "status": verdict.status,
        "tasks_passed": tasks_passed(verdict),
        "tasks": verdict.tasks,
        "pitfall": verdict.pitfall,
        "diagnosis": verdict.diagnosis,
        "message": _printable(" ".join(verdict.message.split()))[:500],
    }


def write(marks: list[Mark], path: Path) -> None:
    with (
        replacing(path, keep_old=True) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(row(marks[0]))
        writer.writerows(map(safe_cell, row(mark).values()) for mark in marks)


def at_a_glance(marks: list[Mark], katas: Catalogue) -> str:
    return "\n\n".join(
        filter(None, [_by_learner(marks, katas), _by_kata(marks, katas), _top(marks)])
    )


def _by_learner(marks: list[Mark], katas: Catalogue) -> str:
    """A sign for each kata, under its number written downwards."""
    numbers = [f"{katas.number(name):>2}" for name in dict.fromkeys(m.kata for m in marks)]
    tens, units = (" ".join(number[place] for number in numbers) for place in (-2, -1))
    rows = [("", tens, "")] * bool(tens.strip()) + [("learner", units, "passed")]
    for learner in dict.fromkeys(mark.learner for mark in marks):
        own = [mark.verdict.status for mark in marks if mark.learner == learner]
        rows.append(
            (_printable(learner), " ".join(map(SIGNS.__getitem__, own)), str(own.count("passed")))
        )
    return f"{columns(rows)}\n\n" + "  ".join(f"{sign} {status}" for status, sign in SIGNS.items())


def _by_kata(marks: list[Mark], katas: Catalogue) -> str:
    counts = Counter((mark.kata, mark.verdict.status) for mark in marks)
    rows = [
        (f"{katas.number(name):>2} {name}", *(str(counts[name, status] or ".") for status in SIGNS))
        for name in dict.fromkeys(mark.kata for mark in marks)
    ]
    return columns([("kata", *SIGNS), *rows])


def _top(marks: list[Mark]) -> str:
    named = Counter((m.kata, m.verdict.pitfall) for m in marks if m.verdict.pitfall)
    diagnoses = {(m.kata, m.verdict.pitfall): m.verdict.diagnosis for m in marks}
    lines = [
        fill(
            f"{count:>3} x {kata}, {pitfall}: {diagnoses[kata, pitfall]}",
            80,
            subsequent_indent=" " * 6,
        )
        for (kata, pitfall), count in named.most_common(MOST_MISTAKES)
    ]
    return "\n".join(["Commonest mistakes:", *lines]) if lines else ""


def _printable(text: str) -> str:
    """Names and messages come from learners, and may hold terminal controls or stray bytes."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
