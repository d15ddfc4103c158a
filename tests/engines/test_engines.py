import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings

import rlkatas
from rlkatas import RlkatasError, train
from rlkatas.engines import machine_code
from rlkatas.plugins import building
from rlkatas_agents.q_learning import QLearning
from support import needs_numba, run, same_run, small_games

PLUGIN = """
from helper import bonus
from rlkatas import hookimpl
from rlkatas_agents.q_learning import QLearning

class Mine(QLearning):
    compilable = True

    def learn(self, state, action, reward, next_state, terminated):
        self.q[state, action] += bonus(reward)

@hookimpl
def rlkatas_agents():
    return {"mine": Mine}
"""


def test_without_numba_auto_is_interpreted_and_compiled_says_why(monkeypatch):
    monkeypatch.setattr(machine_code, "find_spec", lambda name: None)
    assert train("taxi", "q-learning").engine == "python"
    with pytest.raises(RlkatasError, match="`fast` extra"):
        train("taxi", "q-learning", engine="compiled")


@needs_numba
@settings(max_examples=20)
@given(small_games(limits=(3, 50)))
def test_the_result_never_depends_on_the_engine(game):
    one, other = (
        train(game, "q-learning", {}, {"epsilon_decay": 0.1}, episodes=40, engine=name)
        for name in ("python", "compiled")
    )
    assert other.engine == "compiled" and same_run(one, other)
    assert one.agent.q.tobytes() == other.agent.q.tobytes()


@needs_numba
def test_a_run_may_change_engine_half_way(monkeypatch):
    interpreted = train("taxi", "q-learning", {"rainy": True}, episodes=500, engine="python")
    answers = iter([False] * 4)
    monkeypatch.setattr(machine_code, "pays", lambda *_: next(answers, True))
    switched = train("taxi", "q-learning", {"rainy": True}, episodes=500)
    assert switched.engine == "compiled" and same_run(switched, interpreted)


@needs_numba
def test_a_long_job_is_compiled_and_still_shows_progress_and_stops_on_ctrl_c():
    seen = []

    def watch(what, done, total):
        seen.append(done)
        if what == "episodes" and done > 300_000:
            signal.raise_signal(signal.SIGINT)

    result = train("taxi", "q-learning", episodes=40_000_000, progress=watch)
    assert (result.engine, result.stopped) == ("compiled", "interrupted")
    assert len(set(seen)) > 5 and result.optimal


@needs_numba
def test_an_agent_that_cannot_be_compiled_is_interpreted_or_gets_the_reason():
    class Noting(QLearning):
        compilable = True

        def __init__(self, task, rng):
            super().__init__(task, rng)
            self.notes = {}

        def end_episode(self):
            self.notes[len(self.notes)] = 1

    with pytest.raises(RlkatasError, match=r"cannot be compiled: self\.notes is a dict"):
        train("hanoi", Noting, engine="compiled")
    with pytest.raises(RlkatasError, match="does not say `compilable = True`"):
        train("hanoi", type("Heir", (QLearning,), {}), engine="compiled")
    with pytest.warns(rlkatas.RlkatasWarning, match="is interpreted"):
        result = train("hanoi", Noting, episodes=30)
    assert (result.engine, len(result.agent.notes)) == ("python", 30)


@needs_numba
def test_small_floats_are_not_compiled_since_they_would_round_differently():
    class Small(QLearning):
        compilable = True

        def __init__(self, task, rng):
            super().__init__(task, rng)
            self.q = self.q.astype(np.float32)

    with pytest.raises(RlkatasError, match=r"self\.q is a float32 ndarray"):
        train("hanoi", Small, engine="compiled")


@needs_numba
def test_a_whole_number_that_is_later_given_a_fraction_keeps_it():
    class Adding(QLearning):
        compilable, total = True, 0

        def end_episode(self):
            self.total += 0.5

    assert train("hanoi", Adding, episodes=3, engine="compiled").agent.total == 1.5


@pytest.mark.slow
@needs_numba
def test_the_cache_serves_other_processes_survives_damage_and_sees_an_edit_to_a_helper(here):
    def total(factor, cache):
        (here / "helper.py").write_text(f"def bonus(reward):\n    return {factor} * abs(reward)\n")
        line = "train hanoi mine -a initial_q=0 -a epsilon=1 --episodes 1 --engine compiled"
        variables = os.environ | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_DEBUG_CACHE": "1"}
        done = run(*line.split(), "--plugin=mine.py", "--save=a.npz", "--json", env=variables)
        assert json.loads(done.stdout)["engine"] == "compiled"
        with np.load("a.npz") as saved:
            return saved["agent.q"].sum(), "data loaded" in done.stderr

    (here / "mine.py").write_text(PLUGIN)
    first, was_cached = total(1, here / "cache")
    assert not was_cached
    assert total(1, here / "cache") == (first, True)
    [code] = (here / "cache").rglob("*.nbc")
    code.write_bytes(code.read_bytes()[:9000] + bytes(400) + code.read_bytes()[9400:])
    assert total(1, here / "cache") == (first, False)
    assert total(2, here / "cache") == (2 * first, False)


@needs_numba
def test_it_runs_with_nowhere_to_cache(here, monkeypatch):
    (here / "file").touch()  # not even root can make a folder inside a file
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(here / "file" / "cache"))
    monkeypatch.setattr(machine_code, "_loaded", {})
    assert train("hanoi", "value-iteration", engine="compiled").engine == "compiled"


@needs_numba
def test_a_large_table_is_built_compiled_from_the_same_rules(monkeypatch):
    interpreted = rlkatas.build_table("hanoi", {"disks": 7}, engine="python")
    monkeypatch.setattr(building, "COMPILED_FROM", 0)
    monkeypatch.setattr(machine_code, "_loaded", {})
    assert rlkatas.build_table("hanoi", {"disks": 7}).fingerprint == interpreted.fingerprint
    assert machine_code._loaded


def test_with_the_jit_disabled_everything_is_interpreted(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert train("hanoi", type("Mine", (QLearning,), {"compilable": True})).engine == "python"
    with pytest.raises(RlkatasError, match="NUMBA_DISABLE_JIT is set"):
        train("hanoi", "q-learning", engine="compiled")


def test_a_subclass_is_still_compilable_after_it_is_sent_to_a_worker():
    import cloudpickle

    from rlkatas_registry import says_compilable

    classes = [type("Mine", (QLearning,), own) for own in ({"compilable": True}, {})]
    code = "import pickle, sys, rlkatas_registry as r\n"
    code += "print([*map(r.says_compilable, pickle.load(sys.stdin.buffer))])"
    done = subprocess.run(
        [sys.executable, "-c", code], input=cloudpickle.dumps(classes), capture_output=True
    )
    assert done.stdout.decode().strip() == str([*map(says_compilable, classes)]) == "[True, False]"
