"""The harness that checks a learner's function against the solution's."""

import numpy as np
import pytest

from rlkatas_dojo import Code, Wrong
from rlkatas_dojo.katas.dyna import solution as dyna
from rlkatas_dojo.katas.returns import solution as returns
from rlkatas_dojo.katas.td_prediction import solution as td
from rlkatas_dojo.katas.worked import Function


def check_step_returns(answer):
    code = Code({"step_returns": lambda rewards, _: answer(rewards)})
    Function(returns.step_returns).check(code, ([1.0, -4.0], 0.5), ["1 + 0.5 x -4", "-4"])


def test_a_failing_call_runs_when_pasted():
    names = dict(vars(dyna))
    case = (np.zeros((2, 2)), {(0, 1): (8.0, 1, True)}, 2, 0.5, 0.9)
    exec(Function(dyna.plan).written(case), names)
    assert names["q"][0, 1] == 6


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, lambda row: map(np.array, row)])
def test_any_kind_of_row_will_do(kind):
    check_step_returns(lambda _: kind([-1, -4]))


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        (lambda _: [3.0, -4.0], "in [3, -4]\n\n1 + 0.5 x (-4)"),
        (lambda _: [-1.0, np.nan], "in [-1, nan]\n\n-4"),
        (lambda _: None, "result must be 2 values, but it is None. Is a `return` missing?"),
        (lambda _: [-1.0], "result must be 2 values, but it is 1: [-1]."),
        (lambda _: [-1.0, None], "result[1] must not be None."),
        (lambda rewards: rewards.reverse(), "leave rewards as it was. Work on a copy."),
    ],
)
def test_the_message_explains_the_first_difference(answer, ending):
    with pytest.raises(Wrong) as failure:
        check_step_returns(answer)
    assert str(failure.value).startswith("rewards = [1.0, -4.0]\ngamma = 0.5\nresult = step_")
    assert str(failure.value).endswith(ending)


@pytest.mark.parametrize(
    ("change", "ending"),
    [
        (lambda values: None, "first\nYours is as it was before the call."),
        (lambda values: values.__setitem__(slice(2), [1.0, 9.0]), "It must stay as it was."),
        (lambda values: values.append(0.0), "found    [0, 0, 0]"),
    ],
)
def test_a_change_in_place_is_compared_too(change, ending):
    code = Code({"td_episode": lambda values, *_: change(values)})
    case = ([0.0, 0.0], [(0, 2.0, 1, True)], 0.5, 1.0)
    with pytest.raises(Wrong) as failure:
        Function(td.td_episode).check(code, case, ["first", "second"])
    assert str(failure.value).endswith(ending)
