"""What several test files share."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import rlkatas
from rlkatas import Environment, Outcome

ROOT = Path(__file__).parents[1]
CORRIDOR = ROOT / "examples" / "corridor.py"
RLKATAS = [sys.executable, "-m", "rlkatas"]

needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="needs the fast extra")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

ENVIRONMENTS = [entry.name for entry in rlkatas.load_plugins().entries("environment")]
SMALL_ENVIRONMENTS = [name for name in ENVIRONMENTS if name != "car-rental"]
AGENTS = [entry.name for entry in rlkatas.load_plugins().entries("agent")]


def run(*arguments, **options):
    """Run a command line in a process of its own."""
    command = [*RLKATAS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


class Listed(Environment):
    """`rows[state][action]` is a list of outcomes."""

    def __init__(self, rows, max_steps=None, gamma=1.0):
        self.gamma = gamma
        self.rows, self.max_steps, self.n_states = rows, max_steps, len(rows)
        self.actions = tuple(f"a{action}" for action in range(len(rows[0])))

    def starts(self):
        return [(1.0, 0)]

    def outcomes(self, state, action):
        return [Outcome(*outcome) for outcome in self.rows[state][action]]

    def __repr__(self):
        return f"Listed({self.rows}, {self.max_steps}, {self.gamma})"


@st.composite
def small_games(draw, rewards=(-2, -1, 0, 0, 1, 3), deterministic=False, limits=(None,)):
    """Up to 4 states and 3 actions, with loops, ties, dead ends and repeated next states."""
    n_states, n_actions = draw(st.integers(1, 4)), draw(st.integers(1, 3))
    splits = [[1.0]] if deterministic else [[1.0], [0.5, 0.5], [0.25, 0.75], [0.5, 0.25, 0.25]]

    def outcome(chance):
        ends = draw(st.sampled_from([False, False, False, True]))
        reward = draw(st.sampled_from([-3, 0, 2, 5] if ends else rewards))
        return chance, draw(st.integers(0, n_states - 1)), float(reward), ends

    rows = [
        [[outcome(chance) for chance in draw(st.sampled_from(splits))] for _ in range(n_actions)]
        for _ in range(n_states)
    ]
    return Listed(rows, draw(st.sampled_from(limits)))


def same_run(one, other):
    return np.array_equal(one.policy, other.policy) and np.array_equal(
        one.history.returns, other.history.returns
    )


# A machine that never stops. It pays 1 when worn and 5 when serviced, until it wears again.
MACHINE = [
    [[(1.0, 0, 1.0, False)], [(1.0, 1, 0.0, False)]],
    [[(0.9, 1, 5.0, False), (0.1, 0, 5.0, False)], [(1.0, 1, 0.0, False)]],
]


def slow_except(quick, cases):
    """Each case takes seconds to compile, so only one of them runs on every Python."""
    return [case if case == quick else pytest.param(case, marks=pytest.mark.slow) for case in cases]
