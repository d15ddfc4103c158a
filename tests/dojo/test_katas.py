import re
import shutil

import pytest

import rlkatas
from rlkatas_dojo import Kata, grade, pay_off
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.verification import pitfalls_of

KATAS = {entry.name: entry.item for entry in rlkatas.load_plugins().entries("kata")}

# Their checks start workers, train for millions of steps or play 16 disks.
SLOW_TO_CHECK = {"tuning", "seven-disks", "any-disks", "ship-a-plugin"}
# What the run after a pass must show, where that is known to the letter.
LESSONS = {
    "encode-state": ": optimal.",
    "taxi-rules": ": optimal.",
    "hanoi-rules": ": optimal.",
    "episode-loop": r"seed 0 +(-7\d\d\.\d) +the baseline\n.*\n.* \1 +the same luck",
    "epsilon-greedy": r"epsilon 0.3 .* -\d\d\.\d",
    "q-learning": ": optimal.",
    "epsilon-decay": r"700 to 799 +0.011 +\d\.\d +-\d\d\.\d",
    "tuning": "The winner is alpha 1, gamma 0.[69], epsilon 0.1",
    "sarsa-cliff": "earns -17 of a possible -13",
    "value-iteration": r"0.54 < +0.50 \^",
    "seven-disks": ": optimal.",
    "any-disks": ": optimal.",
    "ship-a-plugin": ": optimal.",
}


def each_kata(is_slow):
    return [pytest.param(name, marks=[pytest.mark.slow] * is_slow(name)) for name in KATAS]


def grade_edited(here, name, old, new):
    source = KATAS[name].text("solution.py")
    assert old in source
    (here / "kata.py").write_text(source.replace(old, new))
    return grade(KATAS[name], here / "kata.py")


@pytest.mark.parametrize("name", each_kata(SLOW_TO_CHECK.__contains__))
def test_each_kata_is_fair(name):
    assert list(KATAS[name].faults()) == []


@pytest.mark.parametrize("name", each_kata(lambda name: name not in ("episode-loop", "q-learning")))
def test_the_run_after_a_pass_shows_the_lesson(name):
    result = pay_off(KATAS[name], KATAS[name].folder / "solution.py")
    assert result.status == "passed", result
    assert re.search(LESSONS.get(name, r"\d"), result.message), result.message
    assert len(result.frames) > 3 or "return per episode" not in result.message


@pytest.mark.parametrize("name", KATAS)
def test_each_task_has_checks_and_two_hints(name):
    kata = KATAS[name]
    assert tasks.count(kata) == tasks.listed(kata) > 0
    for number in range(1, tasks.count(kata) + 1):
        assert sum(hint.startswith(f"Task {number}.") for hint in kata.hints) >= 2


@pytest.mark.parametrize("term", ["episode", "terminate", "policy"])
@pytest.mark.parametrize("name", list(KATAS)[:13])
def test_a_kata_that_stands_alone_defines_the_terms_that_it_uses(name, term):
    readme = KATAS[name].text("README.md")
    assert term not in readme.lower() or f"*{term}" in readme


@pytest.mark.parametrize(
    ("name", "old", "new", "explanation"),
    [
        ("episode-loop", "state, steps, total =", "(state, _), steps, total =", "the state alone"),
        ("episode-loop", "random_action(env.n_actions,", "max(env.action_space.n,", "n_actions is"),
        ("episode-loop", " or truncated", "", "not the old Gym's"),
        ("sarsa-cliff", "truncated = env", "truncated, _ = env", "Here there are four"),
        ("taxi-rules", "-1, False", "-1, False, False, {}", "Gymnasium's step() adds"),
    ],
)
def test_a_gymnasium_habit_is_explained(here, name, old, new, explanation):
    assert explanation in grade_edited(here, name, old, new).message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("episode-loop", "total + reward", "total + round(reward)"),
        ("episode-loop", "env.n_actions", "6"),
        ("episode-loop", "default_rng(seed)", "default_rng(seed or None)"),
        ("epsilon-greedy", "-np.inf", "-9999"),
        ("epsilon-greedy", "-np.inf", "values.min()"),
        ("epsilon-greedy", "rng.random() < epsilon", "rng.integers(10) < 10 * epsilon"),
        ("q-learning", "q[next_state].max()", "max(-999, *q[next_state])"),
        ("q-learning", "q[next_state].max()", "q[next_state, : len(q)].max()"),
        ("epsilon-decay", "self.floor, self.decay)", "self.floor, 0.05)"),
        ("tuning", "scores.mean(axis=1)", "scores.min(axis=1)"),
        ("tuning", "n_jobs=jobs", "n_jobs=4"),
        ("sarsa-cliff", "while True:", "for _ in range(200):"),
        ("sarsa-cliff", "n_actions))", "n_actions), np.float16)"),
        ("value-iteration", "change <= tolerance", "change <= 1e-8"),
        (
            "value-iteration",
            "[[action_value(outcomes, values, gamma)",
            "[[action_value(outcomes, values, 1)",
        ),
        ("seven-disks", "    value = 100.0", "    value, gamma = 100.0, gamma or 1"),
    ],
)
def test_a_nearly_right_answer_does_not_pass(here, name, old, new):
    assert grade_edited(here, name, old, new).status in ("wrong", "crashed")


def test_the_usual_mistakes_are_each_diagnosed_somewhere():
    assert {pitfall.name for kata in KATAS.values() for pitfall in pitfalls_of(kata)} >= {
        "bootstraps-when-terminated", "step-limit-as-termination", "argmax-for-max",
        "next-value-from-the-same-action", "leaves-out-the-old-value", "integer-table",
        "ties-go-to-the-first", "maximum-starts-at-0", "action-0-read-as-false", "epsilon-reversed",
        "decay-with-the-wrong-sign", "min-as-the-floor", "decays-per-step",
        "draws-the-next-action-twice", "index-into-the-masked-array", "same-seed-at-every-reset",
        "row-times-rows", "stopping-test-misses-states",
    }  # fmt: skip


def test_a_table_of_the_visible_examples_does_not_pass(here):
    source = "def update(q, s, a, r, s2, ended, *_):\n    q[s, a] = 1.5 if ended else 6"
    (here / "kata.py").write_text(source)
    verdict = grade(KATAS["q-learning"], here / "kata.py")
    assert (verdict.status, verdict.diagnosis) == ("wrong", None)


@pytest.mark.parametrize(
    ("rule", "file", "old", "new"),
    [
        ("stub", "stub.py", "raise NotImplementedError", "return 0"),
        ("twin", "twin.py", "100 * row", "101 * row"),
        ("examples", "README.md", "    328\n", "    329\n"),
        ("pitfalls", "checks.py", "right[::-1]", "right"),
    ],
)
def test_an_unfair_kata_is_caught(here, rule, file, old, new):
    folder = shutil.copytree(KATAS["encode-state"].folder, here / "kata")
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    assert [fault[0] for fault in Kata(folder).faults()] == [rule]
