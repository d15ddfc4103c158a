"""The learned model, and the agents that plan on it."""

from dataclasses import replace

import numpy as np
import pytest

from rlkatas import Task, train
from rlkatas_agents.mbie import Mbie
from rlkatas_agents.model import Model
from rlkatas_agents.prioritized_sweeping import PrioritizedSweeping
from rlkatas_agents.priority_queue import PriorityQueue
from support import needs_numba

TASK = Task(4, 1, 8, 10, False, 0.0, 100.0, 0.0, gamma=0.5)


def test_the_model_averages_noisy_rewards():
    model = Model(replace(TASK, reward_noise=1.0))
    for reward in range(21):
        model.add(0, 0, float(reward), 1, True)
    assert model.table(0).row(0, 0) == [(1, 1, 10, True)]


def test_the_model_of_a_deterministic_task_follows_a_change():
    model = Model(replace(TASK, deterministic=True))
    model.add(0, 0, 0.0, 1, False)
    model.add(0, 0, 3.0, 2, False)
    assert model.table(0).row(0, 0) == [(1, 2, 3, False)]


def test_the_queue_gives_each_key_once_by_its_highest_priority():
    rng, queue, highest = np.random.default_rng(0), PriorityQueue(40), {}
    for key, priority in zip(rng.integers(40, size=99), rng.random(99), strict=True):
        queue.push(key, priority)
        highest[key] = max(priority, highest.get(key, 0))
    assert [queue.pop() for _ in highest] == sorted(highest, key=highest.get, reverse=True)
    assert queue.size == 0


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"planning_steps": 1}, [0, 0, 4, 8]),  # the surer predecessor goes first
        ({"planning_steps": 9}, [1, 2, 4, 8]),
        ({"planning_steps": 9, "theta": 5}, [0, 0, 4, 8]),
    ],
)
def test_prioritized_sweeping_works_back_from_a_surprise(settings, expected):
    learner = PrioritizedSweeping(TASK, None, initial_q=0, **settings)
    for state, next_state, terminated in [(0, 1, 0), (2, 3, 0), (1, 3, 0), (1, 1, 1)]:
        learner.learn(state, 0, 0.0, next_state, bool(terminated))
    learner.learn(3, 0, 8.0, 3, True)
    assert learner.values().tolist() == expected


def test_mbies_bonus_is_the_noise_over_the_root_of_the_tries():
    learner = Mbie(TASK, None, beta=0.5)
    for reward in (0.0, 0.0, 0.0, 8.0):
        learner.learn(0, 0, reward, 0, True)
    assert learner.noise == (100 + 6) / 2  # its first guess, and how far 8 is from the mean
    assert learner.upper_v.tolist() == [2 + 0.5 * 53 / 2, 100, 100, 100]


def test_mbie_explores_the_uncertain_action_but_recommends_the_better_one():
    learner = Mbie(replace(TASK, n_actions=2), None, beta=0.5)
    for action, reward in [(0, 1.0)] + [(1, 2.0)] * 9:
        learner.learn(0, action, reward, 0, True)
    assert (learner.act(0), learner.policy()[0]) == (0, 1)


@needs_numba
def test_mbie_learns_the_slippery_cliff_in_few_steps():
    slippery = {"slippery": True}
    runs = [train("cliff-walking", "mbie", slippery, budget=40_000, seed=s) for s in range(3)]
    assert np.median([run.value for run in runs]) > 1.01 * runs[0].optimal_value
