"""Every built-in obeys the rules, and every rule is proved by a plugin that breaks it."""

import random

import numpy as np
import pytest

import rlkatas
from rlkatas import Agent, Environment, Outcome, check
from support import AGENTS, SMALL_ENVIRONMENTS, needs_numba, slow_except

test_environments = rlkatas.conformance_tests(*SMALL_ENVIRONMENTS)
test_rainy_taxi = rlkatas.conformance_tests("taxi", env_params={"rainy": True})
test_noisy_hanoi = rlkatas.conformance_tests("hanoi", env_params={"noise": 0.3, "disks": 4})


@pytest.mark.parametrize("agent", slow_except("dyna-q", AGENTS))
def test_each_agent_conforms(agent):
    report = check(f"agent/{agent}", "hanoi", "blackjack", jobs=1)
    assert report.passed, report


class Walk(Environment):
    n_states, actions, max_steps = 4, ("back", "on"), 20

    def starts(self):
        return [(1.0, 0)]

    def outcomes(self, state, action):
        after = min(state + 1, 3) if action else 0
        return [Outcome(1.0, after, -1.0, after == 3)]

    def describe(self, state):
        return f"cell {state}"


def with_row(row):
    """A walk whose row for state 2, action 1 is `row()`."""
    return {"outcomes": lambda self, s, a: row() if (s, a) == (2, 1) else Walk.outcomes(self, s, a)}


def tiring(self, state, action):
    self.asked = getattr(self, "asked", 0) + 1
    return [Outcome(1.0, 3, -float(self.asked > 20), True)]


def has_an_unknown_type(self, size: "Nowhere" = 3):  # noqa: F821
    pass


def rolls_in_the_constructor(self):
    self.prize = np.random.default_rng().random()


BROKEN_ENVIRONMENTS = [
    ("sizes", {"n_states": 0}),
    ("sizes", {"actions": "ab"}),
    ("sizes", {"max_steps": 0}),
    ("builds", {"__init__": lambda self: 1 / 0}),
    ("builds", {"__init__": has_an_unknown_type}),
    ("starts", {"starts": lambda self: [(0.5, 0)]}),
    ("starts", {"starts": lambda self: [(1.0, 4)]}),
    ("starts", {"starts": lambda self: [(0, 1.0)]}),
    ("outcomes", with_row(lambda: 1 / 0)),
    ("outcomes", with_row(lambda: Outcome(1.0, 3, 0.0, True))),
    ("outcomes", with_row(lambda: [(1.0, 2.5, 0.0, True)])),
    ("outcomes", with_row(lambda: [(1.0, 3, True, -1.0)])),
    ("probabilities", with_row(lambda: [(0.5, 3, 0.0, True)])),
    ("probabilities", with_row(lambda: [(1.5, 3, 0.0, True), (-0.5, 0, 0.0, False)])),
    ("probabilities", with_row(lambda: [(np.nan, 3, 0.0, True)])),
    ("probabilities", with_row(list)),
    ("next-state", with_row(lambda: [(1.0, 4, 0.0, True)])),
    ("next-state", with_row(lambda: [(1.0, -1, 0.0, True)])),
    ("rewards", with_row(lambda: [(1.0, 3, np.inf, True)])),
    ("global-randomness", with_row(lambda: [(1.0, 3, 0 * random.random(), True)])),
    ("repeatable", with_row(lambda: [(1.0, 3, np.random.default_rng().random(), True)])),
    ("repeatable", {"outcomes": tiring}),
    (
        "repeatable",
        {
            "__init__": rolls_in_the_constructor,
            "outcomes": lambda self, s, a: [(1.0, 3, self.prize, True)],
        },
    ),
    ("reachable-end", with_row(lambda: [(1.0, 0, 0.0, False)])),
    ("reachable-end", {"max_steps": 2}),
    ("rendering", {"render": lambda self, state: "abc"[state]}),
    ("rendering", {"describe": lambda self, state: None}),
    ("rendering", {"keys": {"x": 2}}),
    ("drawing", {"draw": lambda self, axes, state: axes.nonsense()}),
]


@pytest.mark.parametrize(("rule", "fault"), BROKEN_ENVIRONMENTS)
def test_a_broken_environment_breaks_exactly_its_rule(rule, fault):
    assert {failure.rule for failure in check(type("Broken", (Walk,), fault)).failures} == {rule}


def test_a_failure_names_the_rule_the_state_the_action_and_both_values():
    broken = type("Half", (Walk,), with_row(lambda: [(0.5, 3, 0.0, True)]))
    message = (
        "Half breaks the rule 'probabilities' in state 2 (cell 2), action 1 (on): "
        "expected a sum of 1, found a sum of 0.5."
    )
    assert [str(failure) for failure in check(broken).failures] == [message]
    with pytest.raises(rlkatas.BrokenTableError) as refusal:
        rlkatas.train(broken, "q-learning")
    assert str(refusal.value) == message
    with pytest.raises(pytest.fail.Exception, match="expected a sum of 1"):
        rlkatas.conformance_tests(broken)(broken)


def test_a_reference_and_a_fingerprint_pin_a_table(cli, here):
    text = cli("table hanoi -e noise=0.1").out
    header, *rows = text.splitlines()
    (here / "ref.csv").write_text(
        "\r\n".join([header.upper(), "", *reversed(rows)]).replace(",", ";"), "utf-8-sig"
    )
    pin = cli("table hanoi -e noise=0.1 --json").json["fingerprint"]
    line = f"check hanoi --reference ref.csv --fingerprint {pin} --json -e"
    assert cli(line, "noise=0.1").json["passed"]
    result = cli(line, "noise=0.2")
    assert result.status == 1
    assert [failure["rule"] for failure in result.json["failures"]] == ["reference", "fingerprint"]


class Learner(Agent):
    def __init__(self, task, rng):
        self.q, self.rng = np.zeros((task.n_states, task.n_actions)), rng

    def act(self, state):
        return int(self.rng.random() * len(self.q[state]))

    def learn(self, state, action, reward, next_state, terminated):
        self.q[state, action] += reward

    def policy(self):
        return self.q.argmax(axis=1)


def forgets_when_asked(self):
    self.q *= 0.5
    return self.q.argmax(axis=1)


def overruns(self, state, action, reward, next_state, terminated):
    self.q[state, action] = 2**62 * (state + 4)  # Python's integers do not wrap round


BROKEN_AGENTS = [
    ("actions", {"act": lambda self, state: 3}),
    ("actions", {"act": lambda self, state: None}),
    ("runs", {"learn": lambda self, *step: self.q[5, 5]}),
    ("policy", {"policy": lambda self: self.q}),
    ("policy", {"policy": lambda self: [0]}),
    ("seed", {"act": lambda self, state: np.random.default_rng().integers(self.q.shape[1])}),
    ("global-randomness", {"end_episode": lambda self: random.random()}),
    ("global-randomness", {"end_episode": lambda self: np.random.rand()}),  # noqa: NPY002
    ("evaluation", {"policy": forgets_when_asked}),
    ("evaluation", {"policy": lambda self: self.q.argmax(axis=1) + 0 * self.rng.integers(2)}),
    pytest.param("compiled", {"compilable": True, "learn": overruns}, marks=needs_numba),
    pytest.param(
        "compiled",
        {"compilable": True, "end_episode": lambda self: sorted({}.items())},
        marks=needs_numba,
    ),
]


@pytest.mark.parametrize(("rule", "fault"), BROKEN_AGENTS)
def test_a_broken_agent_breaks_exactly_its_rule(rule, fault):
    assert {failure.rule for failure in check(type("Broken", (Learner,), fault)).failures} == {rule}


def test_the_plugins_that_the_broken_ones_come_from_are_sound():
    assert check(Walk, Learner).passed


@needs_numba
def test_compiled_rules_that_differ_are_caught():
    def outcomes(self, state, action):
        return [Outcome(1.0, 3, float(2**62 * (state + 4)), True)]

    broken = type("Wraps", (Walk,), {"compilable": True, "outcomes": outcomes})
    assert [failure.rule for failure in check(broken).failures] == ["compiled"]


@pytest.mark.parametrize("build", [rlkatas.make, rlkatas.build_table])
def test_what_is_already_built_is_refused_and_not_failed(build):
    with pytest.raises(rlkatas.RlkatasError, match="give its name or its class"):
        check(build("hanoi"))
