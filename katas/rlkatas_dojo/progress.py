"""How far a verdict says that a learner is."""

from rlkatas_dojo.grading.verdicts import Verdict


def tasks_passed(verdict: Verdict) -> int:
    """Tasks are checked in order, so all before the failing one have passed."""
    return verdict.tasks if verdict.status == "passed" else (verdict.task or 1) - 1


def boxes(verdict: Verdict) -> str:
    """As in "[x] task 1  [ ] task 2"."""
    passed = tasks_passed(verdict)
    return "  ".join(f"[{' x'[n <= passed]}] task {n}" for n in range(1, verdict.tasks + 1))
