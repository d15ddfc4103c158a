"""A small edit to a right answer must fail the checks, unless it changes nothing that matters.

An edit that passes is compared with the original on calls that the checks never made: theirs, with
other numbers. If the two then differ, the checks have a hole.

Each file has thousands of edits, so a fixed sample is tried. After changing a kata, try more:

    RLKATAS_MUTANTS=500 pytest -m slow tests/dojo/test_mutants.py -k q-learning
"""

import inspect
import os
import random
import signal
import time
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from functools import wraps
from itertools import takewhile

import numpy as np
import pytest

import rlkatas
from rlkatas_dojo import Kata
from rlkatas_dojo.grading import diagnosing
from rlkatas_dojo.grading.edits import edits
from rlkatas_dojo.grading.in_process import check_here

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="mutants may loop for ever"),
    pytest.mark.filterwarnings("ignore"),
]

KATAS = {entry.name: entry.item for entry in rlkatas.load_plugins().entries("kata")}
SAMPLE = int(os.environ.get("RLKATAS_MUTANTS", "32"))
SLOW_TO_PASS = {"tuning", "seven-disks", "any-disks"}  # these get a quarter of the sample

# Where a task leaves the result open, a different result is no mistake.
OPEN = {
    ("episode-loop", "random_action"): "any way to draw evenly will do",
    ("episode-loop", "random_baseline"): "any way to derive the seeds will do",
    ("tuning", "grid"): "the combinations may come in any order",
    ("tuning", "run_seeds"): "any distinct seeds will do",
    ("tuning", "tune"): "it is handed a trial that knows only the original's seeds",
    ("seven-disks", "settings"): "any settings that learn will do",
    ("seven-disks", "can_tell"): "at the edge of precision, the order of the sums decides",
    ("any-disks", "view"): "any view that solves 16 disks will do",
}
WHOLLY_OPEN = {"ship-a-plugin": "any game will do"}


class OutOfTime(BaseException):
    pass


@contextmanager
def limited(seconds):
    def interrupt(*_):
        raise OutOfTime

    before = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@pytest.fixture(autouse=True)
def _no_diagnoses(monkeypatch):
    """Only pass or fail matters here, and a diagnosis takes longer than either."""
    monkeypatch.setattr(diagnosing, "confirm", lambda *_, **__: None)


def load(source):
    names = {"__name__": __name__}
    exec(source, names)
    return names


def calls_made(kata, source):
    """Some of the calls that the checks make to each function, from the first to the last."""
    calls, counts = [], Counter()

    def recording(name, function):
        @wraps(function)
        def record(*arguments, **keywords):
            counts[name] += 1
            if counts[name] % (1 + counts[name] // 4) == 0 or counts[name] < 8:
                calls.append((name, *deepcopy((arguments, keywords))))
            return function(*arguments, **keywords)

        return record

    names = load(source)
    own = {k: v for k, v in names.items() if inspect.isfunction(v) and v.__globals__ is names}
    verdict = check_here(kata, names | {k: recording(k, v) for k, v in own.items()})
    assert verdict.status == "passed", verdict
    return calls


def varied(value, rng):
    """Floats shrink a little. Those in lists stay, as they may be probabilities that sum to 1."""
    if isinstance(value, float):
        return value * rng.uniform(0.6, 1)
    if isinstance(value, np.ndarray) and value.dtype == float:
        is_shares = value.size and value.min() >= 0 and np.allclose(value.sum(axis=-1), 1)
        return value if is_shares else value * rng.uniform(0.6, 1, value.shape)
    if inspect.isfunction(value) and "choose" in value.__name__:  # tied to the checks' simulator
        return lambda state, *_: state % 2
    return value


def effect(names, name, arguments, keywords, seed=0):
    """What a call returns, and what it leaves in its arrays. None if it fails."""
    arguments, keywords = deepcopy((arguments, keywords))
    arguments = [
        np.random.default_rng(seed) if isinstance(each, np.random.Generator) else each
        for each in arguments
    ]
    try:
        with limited(0.5):
            result = names[name](*arguments, **keywords)
    except KeyboardInterrupt:
        raise
    except BaseException:
        return None
    return [result, [each for each in arguments if isinstance(each, np.ndarray)]]


def alike(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(alike(one[key], other[key]) for key in one)
    one, other = (x.tolist() if hasattr(x, "tolist") else x for x in (one, other))
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(alike, one, other))
    if isinstance(one, float | int) and isinstance(other, float | int):
        return np.isclose(one, other, rtol=1e-4, atol=1e-6, equal_nan=True)
    return one == other


def same_chances(original, mutant, call):
    """Two ways to draw may differ draw by draw, and still give each result equally often."""
    if not any(isinstance(each, np.random.Generator) for each in call[1]):
        return False
    one, other = (
        Counter(str(effect(names, *call, seed)) for seed in range(200))
        for names in (original, mutant)
    )
    return all(abs(one[k] - other[k]) <= 5 * (one[k] + other[k]) ** 0.5 for k in one | other)


def holes(name, kata, file, sample=SAMPLE):
    """The edits that pass, each with a call on which it differs from the original."""
    source, rng, began = kata.text(file), np.random.default_rng(0), time.process_time()
    calls = calls_made(kata, source)
    seconds = 2 * (time.process_time() - began) + 0.2
    original = load(source)
    calls = [
        (function, [varied(each, rng) for each in arguments], keywords)
        for function, arguments, keywords in calls
        if (name, function) not in OPEN
    ]
    known = [(call, right) for call in calls if (right := effect(original, *call))]
    likely = list(takewhile(lambda edit: edit.rank <= (sample > 100), edits(source)))
    for edit in random.Random(0).sample(likely, min(sample, len(likely))):
        try:
            with limited(seconds):
                mutant = load(edit.source)
                if check_here(kata, mutant).status != "passed":
                    continue
        except (Exception, OutOfTime):
            continue
        for call, right in known:
            if not alike(effect(mutant, *call), right) and not same_chances(original, mutant, call):
                yield f"line {edit.line}, {edit.new} in {edit.expression}: {call!s:.200}"
                break


@pytest.mark.parametrize("file", ["solution.py", "twin.py"])
@pytest.mark.parametrize("name", [name for name in KATAS if name not in WHOLLY_OPEN])
def test_a_mutant_that_behaves_differently_fails(name, file):
    found = list(holes(name, KATAS[name], file, SAMPLE // 4 if name in SLOW_TO_PASS else SAMPLE))
    assert not found, "\n".join(found)


def test_a_hole_in_the_checks_is_found(tmp_path):
    (tmp_path / "solution.py").write_text("def double(x):\n    return x + x\n")
    (tmp_path / "checks.py").write_text("def check(code):\n    assert code.double(2.0) == 4\n")
    found = list(holes("double", Kata(tmp_path), "solution.py"))
    assert len(found) == 2, found  # x * x and x ** x
