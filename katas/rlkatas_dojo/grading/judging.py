"""Run the checks on some code, in whichever process this is."""

from collections.abc import Callable
from dataclasses import replace

from rlkatas_dojo.grading import diagnosing, tasks
from rlkatas_dojo.grading.cases import Checks
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.crashes import verdict_on
from rlkatas_dojo.grading.verdicts import Verdict


def judge(checks: Checks, code: Code, so_far: Callable[[Verdict], None] | None = None) -> Verdict:
    """`so_far` gets the verdict before its diagnosis, in case the later cases never end."""
    tasks.begun.clear()
    try:
        code.load()
        return Verdict("passed", checks["check"](code) or "")
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        verdict, suspected = verdict_on(error, code), diagnosing.suspects(error)
    if not suspected or verdict.status in ("not-started", "in-progress"):
        return verdict
    if so_far:
        so_far(verdict)
    if pitfall := diagnosing.confirm(checks, suspected, code, verdict.task):
        return replace(verdict, diagnosis=pitfall.diagnosis, pitfall=pitfall.name)
    return verdict
