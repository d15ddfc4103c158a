"""One objective: the verdict, the mistakes, the planners and the solver all agree on it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rlkatas
from rlkatas import RlkatasError, build_table, exact_score, find_mistakes, solve, sweep, train
from support import MACHINE, Listed, needs_numba, small_games

SCALES = st.sampled_from([1e-12, 1e-7, 0.1, 1, 3e5, 1e12])


@st.composite
def tables(draw):
    """Stochastic or not, discounted or not, continuing or not, and at any scale."""
    game = draw(small_games(limits=(None, 3, 40)) | small_games((0,), True, (None, 3)))
    game.gamma = draw(st.sampled_from([0.3, 0.9, 0.999, 1.0, 1.0]))
    table = scaled(build_table(game), draw(SCALES))
    assume(exact_score(table, [0] * table.n_states).optimal_value is not None)
    return table


def scaled(table, factor):
    return replace(table, reward=table.reward * factor)


def any_policy(table, seed, is_stochastic):
    rng = np.random.default_rng(seed)
    if is_stochastic:
        return rng.dirichlet(np.ones(table.n_actions), table.n_states)
    return rng.integers(table.n_actions, size=table.n_states)


@pytest.mark.filterwarnings("ignore:The step limit")
@settings(max_examples=120)
@given(tables())
def test_the_solver_and_each_planner_are_judged_optimal_and_make_no_mistakes(table):
    planners = ("value-iteration", "policy-iteration")
    for policy in (solve(table).policy, *(train(table, p, budget=1).policy for p in planners)):
        assert exact_score(table, policy).optimal and not find_mistakes(table, policy)


@settings(max_examples=200)
@given(tables(), st.integers(0, 99), st.booleans())
def test_following_the_advice_ends_in_an_optimal_policy(table, seed, is_stochastic):
    policy = any_policy(table, seed, is_stochastic)
    for _ in range(table.n_states):
        for mistake in find_mistakes(table, policy)[:1]:
            better = table.actions.index(mistake.better)
            policy[mistake.state] = np.eye(table.n_actions)[better] if is_stochastic else better
    assert exact_score(table, policy).optimal and not find_mistakes(table, policy)


@settings(max_examples=200)
@given(tables(), SCALES, st.integers(0, 99), st.booleans())
def test_scaling_the_rewards_changes_no_verdict(table, factor, seed, is_stochastic):
    policy, other = any_policy(table, seed, is_stochastic), scaled(table, factor)
    assert exact_score(table, policy).optimal == exact_score(other, policy).optimal
    states = [sorted(m.state for m in find_mistakes(t, policy)) for t in (table, other)]
    assert states[0] == states[1]


@pytest.mark.parametrize(("loss", "optimal"), [(1e-11, True), (1e-8, False), (1e-4, False)])
def test_the_tolerance_is_a_billionth_of_the_value(loss, optimal):
    table = build_table(Listed([[[(1, 0, 7.0, True)], [(1, 0, 7 * (1 - loss), True)]]]))
    assert exact_score(table, [1]).optimal == optimal


def test_an_optimum_of_zero_by_cancellation_still_has_a_scale():
    def route(*rewards):
        return [(1, 1, rewards[0], False)], [(1, 1, rewards[1], True)]

    (first, then), other = route(0.1 + 0.2, -0.3), [(1, 0, 0.0, True)]
    assert exact_score(build_table(Listed([[first, other], [then, then]])), [1, 0]).optimal


def test_a_planner_is_optimal_on_the_large_lake_and_the_return_is_a_second_figure(cli):
    found = cli("train frozen-lake value-iteration -e map=8x8 --json").json
    assert (found["optimal"], found["mistakes"], found["causes"]) == (True, [], [])
    figures = [found[key] for key in ("gamma", "value", "optimal_value", "optimal_return")]
    assert figures == pytest.approx([0.99, 0.414640, 0.414640, 0.913220], abs=1e-6)
    assert (
        "Within 200 steps, undiscounted" in cli("train frozen-lake value-iteration -e map=8x8").out
    )


@pytest.mark.parametrize("seed", range(20))
def test_q_learning_stops_on_the_lake_because_it_is_optimal(seed):
    assert train("frozen-lake", "q-learning", seed=seed).stopped == "optimal"


@needs_numba
@pytest.mark.parametrize(
    ("env", "params"),
    [
        ("frozen-lake", {"map": "8x8"}),
        ("taxi", {"rainy": True}),
        ("cliff-walking", {"slippery": True}),
    ],
)
def test_q_learning_ends_within_a_hundredth_and_says_how_near(env, params):
    result = train(env, "q-learning", params)
    assert result.value == pytest.approx(result.optimal_value, rel=0.01)
    assert ("% short." in str(result)) != result.optimal


def test_a_tower_that_is_never_finished_is_not_optimal(cli):
    found = cli("train hanoi q-learning -e disks=7 --max-steps 99 --budget 5000 --json").json
    assert found["greedy_return"] == found["optimal_return"] == -99
    assert (found["optimal"], found["value"], found["causes"]) == (False, None, ["step-limit"])


@pytest.mark.parametrize("prize", [1e-10, 100])
def test_a_random_walk_has_the_best_value_but_is_too_slow(prize):
    result = train("hanoi", "random", {"goal_reward": prize, "step_reward": 0}, max_steps=7)
    assert result.value == pytest.approx(result.optimal_value, abs=0) and not result.optimal
    assert "too slowly" in str(result) and result.mistakes[0].delays


def test_the_mistakes_of_a_stochastic_policy_are_weighed_by_their_probability():
    best = solve("cliff-walking")
    policy = np.eye(4)[best.policy] * (1 - 4e-6) + 1e-6
    worst = find_mistakes(best.table, policy)[0]
    assert worst.probability == 1e-6 and worst.cost == pytest.approx(115e-6, rel=0.02)
    assert "with probability 1e-06" in str(worst)


def test_gamma_replaces_the_tasks_on_every_command(cli):
    for line in ("solve taxi", "evaluate taxi value-iteration", "train taxi policy-iteration"):
        found = cli(f"{line} --gamma 0.99 --json").json
        assert (found["value"], found["optimal_value"]) == pytest.approx((6.327464,) * 2)
    [found] = cli("sweep hanoi q-learning -e disks=2 --gamma 0.5 --runs 2 --json").json["results"]
    assert found["value"] == found["optimal_value"] == 23.5
    assert (
        cli("train frozen-lake sarsa --gamma 0.9 --episodes 1 --json").json["settings"]["gamma"]
        == 0.9
    )


def test_a_saved_agent_keeps_the_gamma_that_it_was_judged_by(here):
    train("hanoi", "q-learning", gamma=0.9).save("a.npz")
    assert rlkatas.evaluate("hanoi", load="a.npz").gamma == 0.9
    assert rlkatas.evaluate("hanoi", load="a.npz", gamma=1).gamma == 1


def test_a_discount_that_hides_the_goal_is_pointed_out():
    result = train("hanoi", "q-learning", {"disks": 7}, gamma=0.5, episodes=1)
    assert result.optimal and "never reaches the goal" in result.advice[0]


def test_a_continuing_task_passes_check_trains_in_episodes_and_keeps_to_its_budget():
    class Machine(Listed):
        def __init__(self, gamma: float = 0.95):
            super().__init__(MACHINE, None, gamma)

    assert rlkatas.check(Machine).passed
    assert "a gamma below 1" in str(rlkatas.check(Machine, env_params={"gamma": 1}))
    assert train(Machine, "q-learning", episodes=3).history.steps.tolist() == [136] * 3
    assert train(Machine, "q-learning").optimal
    for limit in ("default", None):
        result = train(Machine, "q-learning", {}, {"gamma": 0}, budget=3333, max_steps=limit)
        assert (result.steps, result.history.steps.sum(), result.stopped) == (3333, 3333, "budget")


def test_an_undiscounted_task_that_never_ends_is_scored_within_its_limit():
    result = train(Listed(MACHINE, 100), "value-iteration")
    assert (result.optimal_value, result.causes, len(result.mistakes)) == (None, ["never-ends"], 0)
    assert result.optimal_return == pytest.approx(450.504132)


@pytest.mark.parametrize("stake", [1e-9, 1, 1000, 7e11])
def test_a_fair_bet_is_worth_nothing_at_any_stake(stake):
    bet = [(0.8, 0, 2 * stake, False), (1 - 0.8, 0, -8 * stake, False)]
    assert solve(Listed([[bet, [(1, 0, 0, True)]]])).value == 0
    with pytest.raises(RlkatasError, match="pays for ever"):
        solve(Listed([[[(1, 0, 1e-9 * stake, False)], [(1, 0, 0, True)]]]))


@pytest.mark.parametrize("p", [1e-3, 1e-9, 1e-40])
def test_two_rare_events_in_a_row_keep_their_digits(p):
    rows = [
        [[(p, 1, -1.0, False), (1 - p, 0, -1.0, False)]],
        [[(p, 1, -1.0, True), (1 - p, 0, -1.0, False)]],
    ]
    assert solve(Listed(rows)).value == pytest.approx(-(1 + p) / p**2, rel=1e-11)


def test_fingerprints_ignore_rounding_but_not_small_rewards():
    def fingerprint(prize):
        return build_table("hanoi", {"goal_reward": prize}).fingerprint

    for unit in (1e-13, 1, 1e13):
        assert fingerprint(unit * 0.1) == fingerprint(unit * (1 - 0.9)) != fingerprint(unit * 0.4)


def test_a_sweep_is_run_again_for_a_tiny_change_of_reward_or_another_gamma(cli):
    line = "sweep hanoi q-learning --runs 1 --episodes 5 --out out --json -e"
    changes = ["1e-13", "1e-13", "4e-13", "4e-13 --gamma 0.9"]
    assert [cli(f"{line} goal_reward={c}").json["reused"] for c in changes] == [0, 1, 0, 0]


def test_a_sweep_ranks_by_the_objective_and_not_by_the_return():
    gammas = {"gamma": [0.999, 0.99]}
    first, second = sweep("frozen-lake", "value-iteration", {"map": "8x8"}, gammas, runs=1).results
    assert first.params["gamma"] == 0.99 and first.greedy_return < second.greedy_return


@pytest.mark.parametrize("episodes", [30, None])
def test_steps_to_optimum_is_when_the_policy_first_was_optimal_however_short_the_run(episodes):
    class Watched(rlkatas.load_plugins().find("agent", "q-learning").item):
        def learn(self, *step):
            super().learn(*step)
            verdicts.append(exact_score(table, self.policy()).optimal)

    table, verdicts = build_table("hanoi", {"disks": 2}), []
    [found] = sweep(table, Watched, runs=1, episodes=episodes, jobs=1).results
    first = verdicts.index(True) + 1
    assert first <= found.steps_to_optimal <= 1.1 * first + 1
    assert sweep(table, "value-iteration", runs=1).results[0].steps_to_optimal == 0


def test_the_discounted_return_is_recorded_and_drawn():
    result = train("hanoi", "value-iteration", {"disks": 2}, gamma=0.5, episodes=2)
    assert result.history.discounted_returns.tolist() == [23.5, 23.5]
    returns = result.plot().axes[-1]
    assert {line.get_ydata()[0] for line in returns.lines} == {23.5}
