"""TD(lambda) on worked examples, and the traces behind it."""

import numpy as np
import pytest

from rlkatas import Task
from rlkatas_agents.td import Td
from rlkatas_agents.traces import Traces

TASK = Task(3, 1, 3, None, False, 0.0, 8.0, 2.0, gamma=0.5)
EPISODE = [(0, 0, 1.0, 1, False), (1, 0, 2.0, 0, False), (0, 0, 8.0, 2, True)]


@pytest.mark.parametrize(
    ("lam", "expected"),
    [
        (0, [5, 2.5, 2]),  # targets 1 + 2 / 2, then 2 + 2 / 2, then 8
        (1, [5.5, 4, 2]),  # every-visit Monte Carlo, on the returns 4, 6 and 8
    ],
)
def test_td_runs_from_one_step_targets_to_monte_carlo(lam, expected):
    learner = Td(TASK, None, alpha=0.5, lam=lam, initial_value=2)
    for step in EPISODE:
        learner.learn(*step)
    assert learner.values() == pytest.approx(expected)


def test_td_carries_nothing_over_to_the_next_episode():
    learner = Td(TASK, None, alpha=0.5, lam=1, initial_value=2)
    learner.learn(0, 0, 4.0, 0, False)
    learner.end_episode()
    learner.learn(1, 0, 8.0, 2, True)
    assert learner.values().tolist() == [3.5, 5, 2]


def test_only_traces_that_still_matter_are_kept():
    traces = Traces(1000, 0.5)
    for key in range(1000):
        traces.put(key, 1.0)
        traces.fade()
    assert traces.size == 9
    found = [traces.get(key) for key in range(1000)]
    assert np.array_equal(found, [0] * 991 + [0.5**age for age in range(9, 0, -1)])
