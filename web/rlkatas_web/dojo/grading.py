"""The terminal's checks, search and pay-off, run in this process."""

import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import FrameType

from rlkatas_dojo import Code, Kata, Verdict
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.cases import Checks
from rlkatas_dojo.grading.crashes import timeout, verdict_on
from rlkatas_dojo.grading.grader import PAY_OFF_SECONDS
from rlkatas_dojo.grading.judging import judge
from rlkatas_dojo.grading.locating import is_worth_a_search, pointing_at
from rlkatas_dojo.grading.pay_off import present
from rlkatas_dojo.grading.prints import Prints
from rlkatas_dojo.grading.search import repairs
from rlkatas_web.clock import slowness, time_limit
from rlkatas_web.isolation import afresh, listening

NO_LIBRARIES = "In the browser, you can import the standard library, numpy and rlkatas."


def grade(kata: Kata, file: Path) -> Verdict:
    so_far: list[Verdict] = []
    verdict = _run(
        kata, file, kata.seconds, lambda checks, code: judge(checks, code, so_far.append), so_far
    )
    if "ModuleNotFoundError" in verdict.message:
        return replace(verdict, message=f"{verdict.message}\n\n{NO_LIBRARIES}")
    return verdict


def locate(kata: Kata, file: Path, verdict: Verdict) -> Verdict:
    """The search times its own loops. If an edit gets stuck elsewhere, the page ends the worker."""
    if not is_worth_a_search(kata, verdict) or NO_LIBRARIES in verdict.message:
        return verdict
    finds = []
    # A file that Python cannot read has no edits. Whatever stops the search, the verdict stands.
    with afresh(file.parent), listening(Prints()), suppress(Exception):
        for repair in repairs(kata.checks(), file, verdict.task):
            finds.append(repair.summary())
    return pointing_at(finds, verdict)


def pay_off(kata: Kata, file: Path) -> Verdict:
    def show(checks: Checks, code: Code) -> Verdict:
        code.load()
        return present(checks["pay_off"](code), None)

    return _run(kata, file, PAY_OFF_SECONDS, show, [])


def _run(
    kata: Kata,
    file: Path,
    seconds: float,
    job: Callable[[Checks, Code], Verdict],
    so_far: list[Verdict],
) -> Verdict:
    """`so_far` may come to hold a verdict, which then stands even if time runs out."""
    checks, code, prints, seconds = kata.checks(), Code(file), Prints(), seconds * slowness()
    expired: list[Verdict] = []

    def on_expiry(frame: FrameType) -> None:
        stack = traceback.walk_stack(frame)
        line = next((n for each, n in stack if each.f_code.co_filename == str(file)), None)
        expired.append(so_far[0] if so_far else replace(timeout(seconds, code, frame), line=line))

    tasks.begun.clear()
    with afresh(file.parent), listening(prints):
        try:
            with time_limit(seconds, file.parent.parent, on_expiry):
                verdict = job(checks, code)
        except BaseException as error:
            verdict = so_far[0] if so_far else verdict_on(error, code)
    return replace([*expired, verdict][0], output=str(prints), tasks=tasks.count(kata))
