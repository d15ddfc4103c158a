import shutil

import pytest

import rlkatas
from rlkatas_dojo import Kata, grade, pay_off
from rlkatas_dojo.verification import pitfalls_of

KATAS = {entry.name: entry.item for entry in rlkatas.load_plugins().entries("kata")}

test_each_kata_is_fair = rlkatas.conformance_tests(*(f"kata/{name}" for name in KATAS))


@pytest.mark.parametrize("name", KATAS)
def test_a_pass_pays_off_in_the_real_runner(name):
    result = pay_off(KATAS[name], KATAS[name].folder / "solution.py")
    assert result.status == "passed", result
    assert len(result.frames) > 3
    assert (
        "earns -17 of a possible -13" if name == "sarsa-cliff" else ": optimal."
    ) in result.message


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
