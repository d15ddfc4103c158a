"""A check only suspects a pitfall, from one case. Name it if it explains all of them."""

import traceback
from collections.abc import Callable
from pathlib import Path

from rlkatas_dojo.grading.cases import Checks, Failure, Place, TooSlow, survey
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.scratch import Scratch, quietly
from rlkatas_dojo.grading.verdicts import Mismatch, Pitfall, Wrong, agree

LOOP_SECONDS = 1.0

Failures = dict[Place, Failure]


def suspects(error: BaseException) -> list[Pitfall]:
    """The pitfalls that could explain this one failure."""
    named = [getattr(error, "pitfall", None), *getattr(error, "matching", ())]
    return [pitfall for pitfall in dict.fromkeys(named) if pitfall]


def confirm(
    checks: Checks, suspected: list[Pitfall], code: Code, task: int | None
) -> Pitfall | None:
    """The first suspect whose mutant fails on the same cases as the code, and in the same way."""
    solution = Path(checks["__file__"]).with_name("solution.py").read_text("utf-8")
    for pitfall in suspected:
        if code._source == pitfall.spoil(solution):
            return pitfall
    function = code._call and code._call.name

    def failures(of: Code) -> Failures:
        # Other functions may be unwritten, or have mistakes of their own.
        return {
            place: failure
            for place, failure in survey(checks, of, task).items()
            if failure.task == task and (failure.call and failure.call.name) == function
        }

    with Scratch() as scratch, quietly():
        try:
            return _first_to_explain(
                failures(code._afresh(LOOP_SECONDS)),
                suspected,
                lambda pitfall: failures(scratch.code(pitfall.spoil(solution), LOOP_SECONDS)),
            )
        except TooSlow:
            return None


def _first_to_explain(
    own: Failures, suspected: list[Pitfall], failures_of: Callable[[Pitfall], Failures]
) -> Pitfall | None:
    return next((p for p in suspected if own and _explains(p, failures_of(p), own)), None)


def _explains(pitfall: Pitfall, mutant: Failures, own: Failures) -> bool:
    if not mutant:  # it makes the mistake in another function, so only the checks can tell
        return len(own) > 1 and all(_names(failure, pitfall) for failure in own.values())
    # Where the mutant crashes, the same mistake may well give a wrong value, or a lucky right one.
    crashes = {place for place, failure in mutant.items() if not isinstance(failure.error, Wrong)}
    shared = set()
    for place, failure in own.items():
        if place in mutant and _alike(failure, mutant[place], pitfall):
            shared.add(place)
        elif isinstance(failure.error, Wrong) and (
            inside := {crash for crash in crashes if place[: len(crash)] == crash}
        ):
            shared |= inside
        else:
            return False
    return set(mutant) - crashes <= shared and 2 * len(crashes & shared) >= len(crashes)


def _alike(own: Failure, mutant: Failure, pitfall: Pitfall) -> bool:
    if type(own.error) is not type(mutant.error):
        return False
    if not isinstance(own.error, Wrong):
        return True
    if _names(own, pitfall) or _names(mutant, pitfall):
        return _names(own, pitfall) and _names(mutant, pitfall)
    if own.call and own.call.is_random:  # draws in another order give other numbers
        return _raised_at(own) == _raised_at(mutant)
    if isinstance(own.error, Mismatch) and isinstance(mutant.error, Mismatch):
        return agree(own.error.found, mutant.error.found)
    return str(own.error) == str(mutant.error)


def _names(failure: Failure, pitfall: Pitfall) -> bool:
    """Whether the check saw this pitfall's behaviour. A `suspecting` block looks at none."""
    return isinstance(failure.error, Wrong) and pitfall in failure.error.matching


def _raised_at(failure: Failure) -> tuple[str, int]:
    *_, (frame, line) = traceback.walk_tb(failure.error.__traceback__)
    return frame.f_code.co_filename, line
