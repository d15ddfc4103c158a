from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

import rlkatas
from rlkatas import RlkatasError, build_table, solve
from rlkatas.planning import optimise
from rlkatas.solver import graph, horizon, limited
from support import Listed, small_games

EXACT = [  # optimal_return, value at gamma 1, value at gamma 0.99
    ("taxi", {}, 7.93, 7.93, 6.327464),
    ("taxi", {"rainy": True}, 3.954575, 3.954575, 2.247629),
    ("frozen-lake", {}, 0.744190, 14 / 17, 0.542026),
    ("frozen-lake", {"map": "8x8"}, 0.913220, 1, 0.414640),
    ("cliff-walking", {}, -13, -13, -12.247898),
    ("cliff-walking", {"slippery": True}, -64.709176, -64.709176, -46.352672),
]


@pytest.mark.parametrize("method", [None, "value-iteration", "policy-iteration"])
@pytest.mark.parametrize(("env", "params", "within_limit", "value", "discounted"), EXACT)
def test_exact_values(env, params, within_limit, value, discounted, method):
    solution = solve(env, params, gamma=1, method=method)
    found = (
        solution.optimal_return,
        solution.value,
        solve(env, params, gamma=0.99, method=method).value,
    )
    assert found == pytest.approx((within_limit, value, discounted), abs=1e-6)


@pytest.mark.parametrize("method", ["shortest-paths", "value-iteration", "policy-iteration"])
@pytest.mark.parametrize(
    ("env", "params", "best"),
    [("hanoi", {"disks": 6, "step_reward": 0}, 100), ("frozen-lake", {"slippery": False}, 1)],
)
def test_among_tied_actions_the_policy_arrives(env, params, best, method):
    solution = solve(env, params, gamma=1, method=method)
    assert solution.value == solution.optimal_return == best
    assert rlkatas.exact_score(solution.table, solution.policy).greedy_return == best


def test_the_method_follows_from_the_tables_shape():
    assert solve("hanoi").method == "shortest-paths"
    assert solve("hanoi", {"noise": 0.1}).method == "policy-iteration"
    assert solve("hanoi", gamma=0.9).method == "policy-iteration"


def test_a_return_with_no_bound_is_said_to_have_none(cli):
    result = cli("solve hanoi -e step_reward=1")
    assert result.status == 2 and "has no bound" in result.err and "is 299" in result.err
    assert cli("solve hanoi -e step_reward=1 --gamma 0.5 --json").json["optimal_return"] == 299
    with pytest.raises(RlkatasError, match="no policy is sure to end"):
        solve(Listed([[[(1, 0, -1, False)]]]))


def test_with_a_step_limit_the_best_behaviour_is_time_dependent():
    solution = solve("frozen-lake", gamma=1)
    values, policy = solution.by_steps_left()
    assert values[100, 0] == pytest.approx(solution.optimal_return)
    assert (policy[100] != policy[8]).any()


def test_a_table_past_the_limit_is_refused_before_it_is_built(cli):
    assert "limit is 30,000,000" in cli("solve hanoi -e disks=14 -e noise=0.1").err


def test_mistakes_come_in_words_with_the_better_action_and_the_cost():
    solution = solve("taxi")
    assert not rlkatas.find_mistakes(solution.table, solution.policy)
    solution.policy[[123, 0]] = 4  # state 0 cannot be reached
    [mistake] = rlkatas.find_mistakes(solution.table, solution.policy)
    assert (mistake.state, mistake.action, mistake.cost, mistake.loops) == (123, "pickup", 10, True)
    assert mistake.better in ("north", "west") and "row 1, column 1" in str(mistake)


def test_circling_for_free_is_a_mistake():
    table = build_table("hanoi", {"step_reward": 0})
    assert [(m.state, m.cost) for m in rlkatas.find_mistakes(table, [5] * 27)] == [(0, 100)]


def dense_values(game, policy, gamma):
    """A policy's values by plain matrix algebra. A loop that loses for ever comes to -inf."""
    onward, paid = np.zeros((game.n_states, game.n_states)), np.zeros(game.n_states)
    for state, action in enumerate(policy):
        for chance, after, reward, ended in game.outcomes(state, action):
            onward[state, after] += gamma * chance * (not ended)
            paid[state] += chance * reward
    for _ in range(24):
        paid, onward = paid + onward @ paid, onward @ onward
    return np.where(np.abs(paid) > 1e4, np.copysign(np.inf, paid), paid)


def brute_force(game, gamma):
    policies = product(range(len(game.actions)), repeat=game.n_states)
    return np.max([dense_values(game, policy, gamma) for policy in policies], axis=0)


def assert_optimal(game, gamma, methods):
    table, best = build_table(game), brute_force(game, gamma)
    for method in methods:
        values, policy = optimise(table, gamma, method)
        assert values == pytest.approx(best, abs=1e-7)
        assert dense_values(game, policy, gamma) == pytest.approx(best, abs=1e-7)


@pytest.mark.parametrize("gamma", [0.0, 0.6, 0.99])
@given(game=small_games())
def test_discounted_methods_agree_with_brute_force(game, gamma):
    assert_optimal(game, gamma, ["value-iteration", "policy-iteration"])


@settings(max_examples=150)
@given(small_games(rewards=(-2, -1, 0, 0)))
def test_undiscounted_methods_agree_with_brute_force(game):
    assert_optimal(game, 1.0, ["value-iteration", "policy-iteration"])


@settings(max_examples=150)
@given(small_games(rewards=(-2, -1, 0, 0), deterministic=True))
def test_shortest_paths_agree_with_brute_force(game):
    assert_optimal(game, 1.0, [None, "value-iteration", "policy-iteration"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(graph, "SMALL", 0)  # so that scipy's search is used
        assert_optimal(game, 1.0, [None])


@given(small_games(limits=(37, 500)))
def test_a_policys_value_under_a_long_limit_agrees_with_plain_sweeps(game):
    table, values = build_table(game), np.zeros(game.n_states)
    for _ in range(game.max_steps):
        values = table.action_values(values)[:, 0]
    assert rlkatas.policy_values(table, [0] * game.n_states) == pytest.approx(values, abs=1e-9)


def test_a_policy_that_loops_is_scored_at_the_longest_limit():
    table = build_table(Listed([[[(0.5, 0, -1, False), (0.5, 0, -3, False)]]], 10_000_000))
    assert rlkatas.policy_values(table, [0]).tolist() == [-20_000_000]


@given(small_games(rewards=(0, 1)))
def test_states_that_can_gain_for_ever_are_found(game):
    values, _ = optimise(build_table(game), 1.0)
    assert values == pytest.approx(brute_force(game, 1.0), abs=1e-7)


@pytest.mark.parametrize("as_if_large", [False, True])
@given(game=small_games(limits=(1, 2, 5, 9)) | small_games((-1, 0), True, (1, 2, 5, 9)))
def test_the_optimum_within_a_limit_agrees_with_a_full_search(game, as_if_large):
    @cache
    def best(state, left):
        return left and max(
            sum(p * (r + (0 if end else best(s, left - 1))) for p, s, r, end in row)
            for row in game.rows[state]
        )

    with pytest.MonkeyPatch.context() as patch:
        for module, name in ((graph, "SMALL"), (horizon, "SMALL"), (limited, "FEW_SWEEPS")):
            patch.setattr(module, name, 0 if as_if_large else getattr(module, name))
        assert limited.best_return(build_table(game)) == pytest.approx(best(0, game.max_steps))


@pytest.mark.parametrize("agent", ["random", "policy-iteration"])
@settings(max_examples=25)
@given(game=small_games(limits=(1, 6)))
def test_sampled_returns_agree_with_exact_ones(game, agent):
    result = rlkatas.evaluate(game, agent, episodes=1000)
    spread = 5 * result.history.returns.std() / np.sqrt(1000) + 0.03
    assert result.mean_return == pytest.approx(result.greedy_return, abs=spread)
    assert result.greedy_return <= result.optimal_return + 1e-9


@pytest.mark.parametrize("order", [1, -1])
def test_among_optimal_policies_the_solver_takes_the_quickest(order):
    slow, quick = [(0.6, 2, 0, False), (0.4, 0, 0, False)], [(0.5, 1, 0, False), (0.5, 3, 0, False)]
    last, late = [[(1, 0, 1, True)]] * 2, [[(0.01, 0, 1, True), (0.99, 2, 0, False)]] * 2
    rows = [[slow, quick][::order], last, late, [[(1, 1, 0, False)]] * 2]
    assert solve(Listed(rows)).policy[0] == [1, 0][::order][0]
