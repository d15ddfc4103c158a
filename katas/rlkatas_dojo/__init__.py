"""The dojo: katas, their grader, and the commands that learners use.

The names here are those that a kata's author needs.
"""

from rlkatas_dojo.exhibits import Exhibit
from rlkatas_dojo.grading.calls import as_code
from rlkatas_dojo.grading.code import Code, flag, items, real, whole
from rlkatas_dojo.grading.grader import grade, pay_off
from rlkatas_dojo.grading.tasks import task
from rlkatas_dojo.grading.verdicts import Pitfall, Verdict, Wrong, agree, expect, show, suspecting
from rlkatas_dojo.kata import Kata

__all__ = [
    "Code",
    "Exhibit",
    "Kata",
    "Pitfall",
    "Verdict",
    "Wrong",
    "agree",
    "as_code",
    "expect",
    "flag",
    "grade",
    "items",
    "pay_off",
    "real",
    "show",
    "suspecting",
    "task",
    "whole",
]
