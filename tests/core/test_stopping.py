"""When a run is scored, when it stops, and what it has recorded by then."""

from types import SimpleNamespace

import numpy as np
import pytest

from rlkatas import Agent, train
from rlkatas.base.options import Length
from rlkatas.runner import stopping
from rlkatas.runner.course import Course
from rlkatas.runner.following import trajectory
from rlkatas.runner.run import Run
from support import MACHINE, Listed

WIN, LOSE = [(1, 0, 1000, True)], [(1, 0, 0, True)]
# One step wins or loses. State 1 is never reached, so the policy there does not affect the score.
CERTAIN = Listed([[WIN, LOSE], [LOSE, LOSE]])
NOISY = Listed([[WIN, [(0.5, 0, 1, True), (0.5, 0, -1, True)]], [LOSE, LOSE]])


def scripted(chance_to_win):
    """An agent whose policy never settles, and wins as often as a function of its steps says."""

    class Scripted(Agent):
        def __init__(self, task, rng):
            self.steps = 0

        def act(self, state):
            return 0

        def learn(self, state, action, reward, next_state, terminated):
            self.steps += 1

        def policy(self):
            shares = chance_to_win(self.steps), 1 / (1 + self.steps)
            return np.array([[share, 1 - share] for share in shares])

    return Scripted


class Stubborn(Agent):
    def __init__(self, task, rng):
        self.n_states = task.n_states

    def act(self, state):
        return 0

    def policy(self):
        return [0] * self.n_states


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(stopping, "patience", lambda table: 2000)


@pytest.mark.parametrize(
    ("deterministic", "n_states", "patience", "budget"),
    [
        (True, 100, 100_000, 10_000_000),
        (False, 100, 2_000_000, 10_000_000),
        (True, 10_000, 800_000, 80_000_000),
        (False, 10_000, 12_000_000, 80_000_000),
        (True, 1_000_000, 80_000_000, 1_000_000_000),
    ],
)
def test_patience_and_budget_grow_with_the_table(deterministic, n_states, patience, budget):
    table = SimpleNamespace(is_stochastic=not deterministic, n_states=n_states, n_rows=4 * n_states)
    assert (stopping.patience(table), stopping.usual_budget(table)) == (patience, budget)


@pytest.mark.parametrize(
    ("game", "chance", "ending"),
    [
        (CERTAIN, 0.995, ("plateau", 2142)),
        (CERTAIN, 0.985, ("budget", 8000)),
        (NOISY, 0.996, ("plateau", 2000)),
        (NOISY, 0.994, ("budget", 8000)),
    ],
)
def test_a_changing_policy_has_a_plateau_only_near_the_optimum(impatient, game, chance, ending):
    result = train(game, scripted(lambda steps: chance), budget=8000)
    assert (result.stopped, result.steps) == ending


@pytest.mark.parametrize("drift", [1e-8, -1e-8], ids=["rising", "falling"])
@pytest.mark.parametrize(("game", "stopped"), [(CERTAIN, "budget"), (NOISY, "plateau")])
def test_a_tiny_drift_is_noise_only_where_the_task_is_random(impatient, game, stopped, drift):
    assert (
        train(game, scripted(lambda steps: 0.997 + drift * steps), budget=8000).stopped == stopped
    )


def test_an_agent_that_never_learns_gets_a_hundred_episodes():
    two_steps = Listed([[[(1, 1, 0, False)], WIN], [LOSE, LOSE]])
    result = train(two_steps, Stubborn)
    assert (result.stopped, result.episodes, result.steps) == ("plateau", 100, 200)


def test_a_continuing_task_with_no_step_limit_is_scored_in_mid_episode():
    result = train(Listed(MACHINE, gamma=0.9), Stubborn, budget=10_000, max_steps=None)
    assert [point.steps for point in result.monitor.checkpoints] == [2000, 6000, 10_000]


def test_a_run_of_set_length_is_remembered_at_a_half_and_three_quarters():
    result = train(CERTAIN, scripted(lambda steps: steps / 100), episodes=40)
    assert [snapshot.policy[0, 0] for snapshot in result.monitor.snapshots] == [0.2, 0.3]


@pytest.mark.parametrize(("optimal_from", "dated"), [(5, 5), (100, 103)])
def test_the_optimum_is_dated_to_within_a_tenth(optimal_from, dated):
    start = train(CERTAIN, scripted(lambda steps: float(steps >= optimal_from)), episodes=1)
    start.agent.steps = 0
    course = Course(Length(episodes=300), dates_optimum=True)
    monitor = course.run(start.table, lambda: start.seeded).monitor
    assert (monitor.steps_to_optimal, monitor.run.episodes) == (dated, 300)


def test_the_discounted_return_weighs_each_reward_by_its_delay():
    chain = Listed([[[(1, 1, 8, False)]], [[(1, 2, 4, False)]], [[(1, 2, 16, True)]]], gamma=0.5)
    history = train(chain, Stubborn, episodes=2).history
    assert (history.returns.tolist(), history.discounted_returns.tolist()) == ([28, 28], [14, 14])


def test_a_policy_of_probabilities_is_followed_by_the_row_of_each_state():
    game = Listed([[[(1, 1, 0, False)], LOSE], [LOSE, WIN]])
    table = train(game, Stubborn, episodes=1).table
    steps, _ = trajectory(table, np.array([[1.0, 0.0], [0.0, 1.0]]), seed=0)
    assert [step[:3] for step in steps] == [(0, 0, 0), (1, 1, 1000)]


def test_a_run_on_a_budget_is_remembered_at_the_first_scorings_past_a_half_and_three_quarters():
    result = train(CERTAIN, scripted(lambda steps: steps / 2000), budget=1000)
    assert [snapshot.policy[0, 0] for snapshot in result.monitor.snapshots] == [0.25, 0.4]


def test_a_checkpoint_gives_the_return_only_where_the_value_is_not_finite():
    looping = Listed([[[(1, 0, -1, False)], WIN]], max_steps=5)
    last = [train(game, Stubborn).monitor.checkpoints[-1] for game in (CERTAIN, looping)]
    assert [(point.value, point.greedy_return) for point in last] == [(1000, None), (None, -5)]
    assert list(map(str, last)) == ["scored 1,000", "earned -5 within the step limit"]


def test_an_endless_episode_is_stopped_at_the_very_step_that_proves_it():
    start = train(Listed([[[(1, 0, -1, False)], WIN]], max_steps=5), Stubborn, episodes=1)
    run = Run(
        start.table.variant(max_steps=None), start.agent, "stubborn", np.random.default_rng(0)
    )
    run.longest_episode = 7
    run.advance(episodes=1)
    assert (run.endless, run.episodes, run.steps) == (True, 0, 7)


def test_a_single_random_row_is_sampled():
    coin = Listed([[[(0.5, 0, 1, True), (0.5, 0, 2, True)]]])
    assert set(train(coin, Stubborn, episodes=40).history.returns) == {1, 2}
