"""Check a kata, find the line to look at, give a hint, and show the pay-off."""

from dataclasses import asdict
from typing import Any

from rlkatas_dojo import Verdict
from rlkatas_dojo.grading import crashes, tasks
from rlkatas_dojo.progress import tasks_passed
from rlkatas_web.clock import slowness
from rlkatas_web.dojo import grading
from rlkatas_web.dojo.desk import Work, laid_out
from rlkatas_web.site import Site

Data = dict[str, Any]


def check(site: Site, kata: str, work: Work) -> Data:
    with laid_out(site, work) as workspace:
        verdict = workspace.check(kata)
        return {"verdict": _shown(verdict), "notes": workspace.progress().get(kata, {})}


def locate(site: Site, kata: str, work: Work, verdict: Data) -> Data:
    given = Verdict(**{key: value for key, value in verdict.items() if key != "tasks_passed"})
    with laid_out(site, work) as workspace:
        return _shown(grading.locate(site.katas[kata], workspace.file(kata), given))


def pay_off(site: Site, kata: str, work: Work) -> Data:
    with laid_out(site, work) as workspace:
        return _shown(grading.pay_off(site.katas[kata], workspace.file(kata)))


def hint(site: Site, kata: str, work: Work) -> Data:
    with laid_out(site, work) as workspace:
        hints, total = workspace.hints(kata)
        return {"hints": hints, "total": total, "notes": workspace.progress()[kata]}


def gave_up(site: Site, kata: str, is_stuck: bool) -> Data:
    """The verdict on code that took the worker down with it."""
    verdict = (
        crashes.timeout(site.katas[kata].seconds * slowness())
        if is_stuck
        else Verdict("crashed", "Your code ended Python itself before the checks were done.")
    )
    return _shown(Verdict(verdict.status, verdict.message, tasks=tasks.count(site.katas[kata])))


def on_the_page(message: str) -> str:
    """The page shows a kata's README as its lesson."""
    message = message.replace("Read README.md.", "Read the lesson.")
    return message.replace("README.md says", "The lesson says")


def _shown(verdict: Verdict) -> Data:
    message = on_the_page(verdict.message)
    return asdict(verdict) | {"message": message, "tasks_passed": tasks_passed(verdict)}
