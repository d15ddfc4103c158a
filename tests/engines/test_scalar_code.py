import runpy

import numpy as np
import pytest

from rlkatas import train
from rlkatas.engines.program import Program
from rlkatas.engines.scalar_code import is_scalar_code
from rlkatas.runner import loop

AGENT = """
import math
import numpy as np
from rlkatas import Agent

class Mine(Agent):
    def __init__(self, task, rng):
        self.q, self.rng, self.x, self.single = np.zeros((3, 6)), rng, 0.0, np.zeros(3, "f4")
        self.first_row, self.counts = self.q[0], np.zeros((3, 6), int)

    def act(self, s):
        {}
        return 1

    def policy(self):
        return [1, 1, 1]
"""


def written(here, line):
    (here / "mine.py").write_text(AGENT.format(line))
    return runpy.run_path(str(here / "mine.py"))["Mine"]


def is_proven(agent):
    return is_scalar_code(Program(loop.run_steps, agent(None, np.random.default_rng())), loop.CALLS)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("self.q[s][0] += max(self.q[s]) * math.exp(-self.rng.random())", True),
        ("row = self.q[s]; self.x = row[len(row) - 1] if row[0] > 0 else 1.5", True),
        ("self.q[s, 0] = 1", False),
        ("self.x = self.q[s].max()", False),
        ("self.x = len(self.q[s] * 2)", False),
        ("self.q[s] = 0", False),
        ("self.x = max(self.q[s][1:])", False),
        ("self.x = sum(self.q[s])", False),
        ("self.x = self.q[s] == 0", False),
        ("self.x = (self.q[s][0] > 0) + (self.q[s][1] > 0)", False),
        ("self.x = self.rng.random(3)", False),
        ("self.x = self.rng.integers(3)", False),
        ("self.x = self.single[0] * 3", False),
        ("self.x = np.exp(1.0)", False),
        ("self.new = 1", False),
        ("print(self.q[s][0])", False),
    ],
)
def test_only_arithmetic_on_single_numbers_is_proven(here, line, expected):
    assert is_proven(written(here, line)) == expected


def test_nothing_is_proven_from_a_file_that_has_changed_since_it_ran(here):
    agent = written(here, "self.q[s, 0] = 1")
    written(here, "self.q[s][0] = 1.00")
    assert not is_proven(agent)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("line", "x"),
    [
        ("self.q[0][0] += 1; self.x = self.first_row[0]", 500),
        ("self.counts[0][0] += 0.5; self.x = self.counts[0][0]", 0),
        ("self.x = 1 / self.q[0][0]", np.inf),
    ],
)
def test_proven_code_still_gives_what_numpy_gives(here, line, x):
    assert train("hanoi", written(here, line), {"disks": 1}, episodes=500).agent.x == x
