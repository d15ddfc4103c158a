"""Answers whose mistakes lie in how they use chance."""

import pytest

from rlkatas_dojo import grade
from rlkatas_dojo.plugin import rlkatas_katas

KATAS = rlkatas_katas()


def verdict_on(folder, name, old, new):
    source = KATAS[name].text("solution.py")
    assert old in source
    (folder / "kata.py").write_text(source.replace(old, new))
    return grade(KATAS[name], folder / "kata.py")


@pytest.mark.parametrize(
    ("old", "new", "task"),
    [
        ("rng.choice(best)", "np.argmax(values + 1e-9 * rng.random(len(values)))", 1),
        ("-np.inf", "-1e9", 3),
        ("values == values.max()", "np.isclose(values, values.max())", None),
    ],
)
def test_a_greedy_choice_must_hold_for_large_values(here, old, new, task):
    verdict = verdict_on(here, "epsilon-greedy", old, new)
    assert (verdict.status, verdict.task) == ("wrong" if task else "passed", task)


def test_rules_that_draw_are_diagnosed_whatever_they_drew(here):
    draw = 'state + __import__("random").choice([1, 2])'
    verdict = verdict_on(here, "ship-a-plugin", "state + 1", draw)
    assert verdict.pitfall == "rules-roll-their-own-dice"
