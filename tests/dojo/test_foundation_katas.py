"""Katas 14 to 20, beyond what `rlkatas check` verifies of every kata."""

import runpy

import numpy as np
import pytest

import rlkatas
from rlkatas_dojo import grade
from rlkatas_dojo.katas.small_mdps import as_lists, exact_values

KATAS = {entry.name: entry.item for entry in rlkatas.load_plugins().entries("kata")}


def test_exact_values_agree_with_the_solver():
    best = rlkatas.solve("frozen-lake")
    assert exact_values(as_lists(best.table), best.policy, best.gamma) == pytest.approx(best.values)


@pytest.mark.parametrize("file", ["solution.py", "twin.py"])
def test_train_and_evaluate_runs_on_gymnasium_itself(file):
    env = pytest.importorskip("gymnasium").make("FrozenLake-v1", is_slippery=False)
    env.action_space.seed(0)
    code = runpy.run_path(str(KATAS["train-and-evaluate"].folder / file))
    q = code["train"](env, 300, 0.5, 0.9, 0.2, np.random.default_rng(0))
    assert code["evaluate"](env, q, 3) == 1


@pytest.mark.parametrize(
    ("body", "pitfall"),
    [
        ("sum(rewards)", "no-discount"),
        ("sum(rewards[:3])", None),  # the same on the first case, but not on the rest
    ],
)
def test_a_pitfall_is_named_only_if_it_explains_every_case(here, body, pitfall):
    (here / "kata.py").write_text(f"def discounted_return(rewards, gamma):\n    return {body}")
    verdict = grade(KATAS["returns"], here / "kata.py")
    assert (verdict.status, verdict.pitfall) == ("wrong", pitfall)
