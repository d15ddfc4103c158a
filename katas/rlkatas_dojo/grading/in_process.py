"""Check code in this very process, for notebooks and debuggers. Nothing limits its time."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.grader import grade
from rlkatas_dojo.grading.judging import judge
from rlkatas_dojo.grading.verdicts import Verdict


def check_here(kata: KataFolder, namespace: Mapping[str, Any]) -> Verdict:
    """The verdict on the functions in a dict, such as a notebook's `globals()`."""
    with _no_breakpoints():
        verdict = judge(kata.checks(), Code(namespace))
    return replace(verdict, tasks=tasks.count(kata))


def debug(kata: KataFolder, path: Path) -> Verdict:
    """Show the verdict on a file, and stop in pdb at the start of the call that fails.

    It returns the verdict, and shows nothing if there is no such call, as after a pass.
    """
    from rlkatas_dojo.grading import debugging

    verdict = grade(kata, path)
    if verdict.status in ("wrong", "crashed", "timeout"):
        case = debugging.Rerun(kata, path.absolute())
        with _no_breakpoints():
            number = case.failing_call()
        if number:
            print(f"{replace(verdict, output='')}\n\n{debugging.HELP}\n")
            case.stop_at(number)
    return verdict


@contextmanager
def _no_breakpoints() -> Iterator[None]:
    before, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        yield
    finally:
        sys.breakpointhook = before
