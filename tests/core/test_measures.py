import csv

import numpy as np
import pytest

import rlkatas
from rlkatas import RlkatasError, sweep, train
from support import Listed


class Guessing(rlkatas.Agent):
    """Always takes action 0. Its estimates grow by `pace` in each episode."""

    predicts = True

    def __init__(self, task, rng, pace: float = 1.0):
        self.estimates, self.pace = np.zeros(task.n_states), pace

    def act(self, state):
        return 0

    def end_episode(self):
        self.estimates += self.pace

    def values(self):
        return self.estimates

    def policy(self):
        return np.zeros(len(self.estimates), int)


# Action 0 is worth 4 and then 3. State 2 only ends episodes, and state 3 is never reached.
TWO_STEPS = Listed([[[(1, 1, 1, False)], [(1, 2, 9, True)]], *[[[(1, 2, 3, True)]] * 2] * 3])


def test_value_error_is_the_distance_from_the_policys_own_values_over_the_states_in_play():
    result = train(TWO_STEPS, Guessing, episodes=3, measures="value_error")
    assert result.measures["value_error"] == pytest.approx(np.sqrt([6.5, 2.5, 0.5]))
    assert result.summary()["value_error"] == pytest.approx(0.5**0.5) and result.causes == []
    assert train(TWO_STEPS, "random", episodes=1).value_error is None


def test_regret_adds_up_what_each_episode_gave_away():
    result = train(TWO_STEPS, Guessing, episodes=3, measures=["regret", "value"])
    assert result.measures == {"episodes": [1, 2, 3], "regret": [5, 10, 15], "value": [4, 4, 4]}
    assert train(TWO_STEPS, Guessing, episodes=2, gamma=0.5).regret == 2 * (9 - 2.5)


def test_measuring_changes_nothing_in_the_run():
    runs = [train("frozen-lake", "sarsa", episodes=500, measures=m) for m in ((), ["value_error"])]
    assert (
        np.array_equal(runs[0].agent.q, runs[1].agent.q)
        and len(runs[1].measures["episodes"]) == 200
    )


def test_a_predictor_stops_when_its_estimates_are_near_and_not_because_it_has_no_choice():
    result = train("random-walk", "td")
    assert result.stopped == "converged" and 0 < result.value_error < 0.0056
    assert "Its estimates are off by" in str(result)


def test_a_sweep_takes_a_users_measure_as_a_curve_and_as_columns(here):
    def total(agent, table):
        return agent.estimates.sum()

    found = sweep(
        TWO_STEPS,
        Guessing,
        {},
        {"pace": [1, 2]},
        runs=2,
        episodes=3,
        measures=[total],
        rank="total",
        out="out",
    )
    assert [(s.params["pace"], s.total, s.mean_total) for s in found.results] == [
        (2, 24, 16),
        (1, 12, 8),
    ]
    assert found.results[0].curve("total").tolist() == [8, 16, 24]
    with (here / "out" / "curves.csv").open() as file:
        assert [float(row["total"]) for row in csv.DictReader(file)][:3] == [4, 8, 12]
    [line] = found.plot_against("pace").axes[0].lines
    assert line.get_xydata().tolist() == [[1, 8], [2, 16]]
    with pytest.raises(RlkatasError, match="Did you mean regret"):
        sweep(TWO_STEPS, Guessing, rank="regrets")


def test_ranking_by_the_return_while_learning_turns_the_cliff_round(cli):
    line = (
        "sweep cliff-walking sarsa,q-learning -a epsilon=0.1 --runs 3 --episodes 300 --json --rank"
    )
    best = {
        rank: cli(line, rank).json["results"][0]["agent"] for rank in ("value", "return", "regret")
    }
    assert best == {"value": "q-learning", "return": "sarsa", "regret": "sarsa"}


def test_a_sweep_averages_over_a_parameter_with_a_seed_for_each_run(cli, here):
    line = "sweep hanoi value-iteration -e disks=1..3 -e goal_reward=10,20 --average disks --runs 2"
    results = cli(f"{line} --out out --json").json["results"]
    assert sorted((r["params"]["goal_reward"], r["runs"], 3 * r["value"]) for r in results) == [
        (10, 6, 22),
        (20, 6, 52),
    ]
    with (here / "out" / "runs.csv").open() as file:
        runs = [(row["disks"], row["seed"]) for row in csv.DictReader(file)][:6]
    assert runs == list(zip("112233", "012345", strict=True))
    assert "give it values" in cli("sweep hanoi random --average disks").err


@pytest.mark.parametrize("agent", ["q-learning", "dyna-q"])
def test_an_agent_goes_on_in_a_changed_environment_and_the_old_result_stays(agent):
    first = train("hanoi", agent, {"goal_reward": 50}, {"epsilon": 0.5}, episodes=300)
    before = first.agent.q.copy()
    second = train("hanoi", first, {"goal_reward": 50, "step_reward": -2}, episodes=1)
    assert np.array_equal(first.agent.q, before) and second.optimal_value == 38
    assert 0 < np.abs(second.agent.q - before).mean() < 1
    assert train("hanoi", second, {"goal_reward": 50, "step_reward": -3}, episodes=300).value == 32
    with pytest.raises(RlkatasError, match="states and legal actions are the same"):
        train("hanoi", first, {"disks": 4})


def test_plots_leave_out_constant_panels_and_early_outliers_do_not_flatten_the_rest():
    figure = train("bandit", "q-learning", episodes=50).plot()
    assert [axes.get_ylabel() for axes in figure.axes] == ["return per episode"]
    result = train("cliff-walking", "q-learning", {}, {"epsilon": 0.1}, episodes=250)
    result.history.discounted_returns[0] = -1e5
    assert -2e4 < result.plot().axes[-1].get_ylim()[0] < -200
