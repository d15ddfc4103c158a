import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlkatas_registry import Parameter, Range, RlkatasError


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train taxi q-learning -a alpha=2", "above 0 and at most 1"),
        ("train taxi q-learning -a epsilon=nan", "from 0 to 1"),
        ("train hanoi q-learning -e disks=0", "from 1 to 14"),
        ("train hanoi q-learning -e disks=40", "from 1 to 14"),
        ("train hanoi q-learning -e disks=2.5", "a whole number"),
        ("train taxi q-learning -a ties=last", "random or first"),
        ("train taxi q-learning -a alpah=1", "Did you mean alpha"),
        ("train taxy q-learning", "Did you mean taxi"),
        ("train taxi qlearning", "Did you mean q-learning"),
        ("train taxi q-learning -a alpha", "KEY=VALUE"),
        ("train taxi q-learning -a alpha=1 -a alpha=0.5", "twice"),
        ("train taxi q-learning -a epsilon=0.1 -a epsilon_min=0.5", "epsilon_min must be"),
        ("train taxi q-learning --episodes 0", "from 1 to"),
        ("train taxi q-learning --max-steps soon", "or none"),
        ("train taxi q-learning --engine warp", "auto or python or compiled"),
        ("train taxi q-learning --seed -1", "at least 0"),
        ("train taxi q-learning --save agent.pkl", "must end in .npz"),
        ("train taxi", "Missing argument"),
        ("solve taxi --gamma 1.5", "from 0 to 1"),
        ("table taxi --state 500", "from 0 to 499"),
        ("evaluate taxi", "nothing to evaluate"),
        ("list --plugin nowhere.py", "no plugin file"),
    ],
)
def test_bad_input_gets_one_message(cli, line, message):
    result = cli(f"{line} --json")
    assert result.status == 2
    assert message in result.json["error"]
    assert result.err == f"rlkatas: {result.json['error']}\n"


@given(st.floats())
def test_a_number_is_read_exactly_or_refused(value):
    parameter = Parameter("x", (float,), range=Range(0, 1))
    if 0 <= value <= 1:
        assert parameter.check(f" {value!r} ") == value
    else:
        with pytest.raises(RlkatasError, match="from 0 to 1"):
            parameter.check(repr(value))


@pytest.mark.parametrize(("text", "truth"), [("False", False), ("no", False), ("TRUE", True)])
def test_truth_values_are_read_as_people_type_them(text, truth):
    assert Parameter("x", (bool,)).check(text) is truth
