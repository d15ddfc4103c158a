"""Point at the line of a mistake that no kata lists, without giving the edit away."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading.grader import run_worker
from rlkatas_dojo.grading.verdicts import Verdict

SECONDS = 3.0  # the search stops itself sooner, unless an edit has left it stuck
MOST_CHOICES = 2  # if more lines would do, edits are dodging the checks and not mending the code


def locate(kata: KataFolder, path: Path, verdict: Verdict) -> Verdict:
    """The verdict with `line` and a sentence, if a small edit makes the failing task pass."""
    if not is_worth_a_search(kata, verdict):
        return verdict
    answers, _, _ = run_worker(
        replace(kata, seconds=SECONDS), [("locate", path)], failing=verdict.task, grace=0
    )
    return pointing_at([answer for answer in answers if "places" in answer], verdict)


def is_worth_a_search(kata: KataFolder, verdict: Verdict) -> bool:
    has_failed = verdict.status in ("wrong", "crashed", "timeout")
    return has_failed and not verdict.pitfall and not kata.open_ended


def pointing_at(finds: list[dict[str, Any]], verdict: Verdict) -> Verdict:
    """The verdict with what the search found, as `Repair.summary` gives it."""
    finds = [find for find in finds if find["holds"]] or finds
    finds = [find for find in finds if find["edits"] == 1] or finds[:1]
    places = {line: expression for find in finds for line, expression in find["places"]}
    if not places or (finds[0]["edits"] == 1 and len(places) > MOST_CHOICES):
        return verdict
    goal = f"task {verdict.task}" if verdict.task else "the checks"
    if (repeats := finds[0]["edits"]) > 1:
        advice = f"The same small change, made {repeats} times, gets past {goal}."
    elif len(places) == 1:
        advice = f"One small change to this line gets past {goal}."
    else:
        advice = f"One small change to either line gets past {goal}, so one of them may be right."
    if not finds[0]["holds"]:
        advice += " It may not be enough for the later tasks, and the mistake may lie elsewhere."
    elif repeats == 1 and len(places) > 1:
        advice += " The likelier is first."
    rows = [f"  line {line}: {_short(expression)}" for line, expression in places.items()]
    message = "\n".join([verdict.message, "", advice, *rows])
    return replace(verdict, message=message, line=next(iter(places)))


def _short(expression: str) -> str:
    text = " ".join(expression.split())
    return text if len(text) <= 66 else f"{text[:63]}..."
