import numpy as np
import pytest

import rlkatas
from rlkatas import RlkatasError, train
from rlkatas_agents.q_learning import QLearning
from support import MACHINE, Listed

TUTORIAL = {"initial_q": 0, "ties": "first"}
HASTY = TUTORIAL | {"epsilon_decay": 0.01}
DRY = {"slippery": False}


@pytest.mark.parametrize(
    ("env", "agent", "env_params", "params", "episodes", "causes"),
    [
        ("frozen-lake", "q-learning", {}, HASTY, 1000, ["never-reached-goal"]),
        ("frozen-lake", "q-learning", {}, {"alpha": 0.8, "epsilon": 0.9}, 10_000, ["alpha"]),
        ("frozen-lake", "q-learning", DRY, {"gamma": 1}, 300, ["gamma"]),
        ("frozen-lake", "value-iteration", {}, {"gamma": 0.8}, 1, ["gamma"]),
        (Listed(MACHINE, 100), "value-iteration", {}, {"gamma": 0.1}, 1, ["gamma"]),
        ("hanoi", "q-learning", {"disks": 7}, {"gamma": 0.618}, 3, ["never-reached-goal", "gamma"]),
        ("taxi", "q-learning", {}, TUTORIAL | {"alpha": 0.1}, 1000, ["too-short"]),
        ("taxi", "q-learning", {}, {"alpha": 1, "gamma": 0.9}, 300, ["too-short"]),
        ("cliff-walking", "sarsa", {}, {"epsilon": 0.1}, 500, ["on-policy"]),
        ("taxi", "random", {}, {}, 5, []),
        ("frozen-lake", "q-learning", DRY, {"gamma": 0.5}, 300, []),
    ],
)  # fmt: skip
def test_a_run_gets_the_causes_that_it_shows_and_no_others(
    env, agent, env_params, params, episodes, causes
):
    result = train(env, agent, env_params, params, episodes=episodes, seed=1)
    assert result.causes == causes and len(result.advice) == len(causes)


def test_a_hole_is_not_the_goal():
    result = train("frozen-lake", "q-learning", {}, TUTORIAL | {"epsilon": 0}, episodes=50)
    assert result.history.terminated.any() and result.reached_goal == 0
    best = train("frozen-lake", "value-iteration", episodes=50)
    assert 0 < best.reached_goal == best.history.returns.sum() < best.history.terminated.sum()


def test_a_crash_that_the_optimal_policy_cannot_avoid_is_not_a_goal_either():
    balancing = [[[(0.999, 0, 1, False), (0.001, 0, 0, True)], [(1, 0, 0.5, False)]]]
    result = train(
        Listed(balancing, 10, 0.9), "q-learning", {}, {"initial_q": -9}, episodes=1, seed=2
    )
    assert "never-reached-goal" not in result.causes and result.reached_goal == 0


def test_a_resumed_run_remembers_that_it_reached_the_goal(here):
    train("frozen-lake", "q-learning", episodes=200).save("a.npz")
    result = train("frozen-lake", "q-learning", load="a.npz", episodes=1)
    assert not result.optimal and not result.reached_goal
    assert "never-reached-goal" not in result.causes


def test_a_goal_all_but_out_of_reach(here):
    (here / "lake.txt").write_text("\n".join(["H" * 24, "S" + "F" * 22 + "G", "H" * 24]))
    result = train("frozen-lake", "q-learning", {"map": "lake.txt"}, episodes=500)
    assert (result.optimal, result.causes) == (False, ["hopeless"])


def test_a_limit_that_luck_alone_could_meet_is_too_short():
    result = train("frozen-lake", "q-learning", {"map": "8x8"}, max_steps=16, episodes=2000)
    assert result.causes == ["step-limit"]


def test_a_greedy_agent_that_has_settled_is_not_told_to_train_for_longer():
    rows = [[[(1, 0, 5, True)], [(1, 1, 3, False)]], [[(1, 0, 5, True)]] * 2]
    result = train(Listed(rows), "q-learning", {}, TUTORIAL | {"epsilon": 0}, episodes=100)
    assert result.causes == ["unexplored"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("growth", [np.nan, 3.0])
def test_values_that_diverge(growth):
    class Unstable(QLearning):
        def learn(self, state, action, *step):
            self.q[state, action] *= growth

    assert train("hanoi", Unstable, episodes=5).causes == ["diverged"]


def test_infinities_that_an_agent_begins_with_are_not_divergence():
    class Masked(QLearning):
        def __init__(self, task, rng):
            super().__init__(task, rng)
            self.q[:, 5], self.unknown = -np.inf, np.full(3, np.nan)

    assert "diverged" not in train("taxi", Masked, episodes=5).causes


def test_a_multiplier_is_refused_as_a_rate_and_learns_as_a_factor():
    with pytest.raises(RlkatasError, match=r"epsilon_factor=0\.999"):
        train("frozen-lake", "q-learning", {}, TUTORIAL | {"epsilon_decay": 0.999})
    result = train(
        "frozen-lake", "q-learning", {}, TUTORIAL | {"epsilon_factor": 0.999}, episodes=5000
    )
    assert result.value > 0.5 and result.agent.epsilon == pytest.approx(0.999**4999)
    floored = {"epsilon": 0.5, "epsilon_factor": 0.5, "epsilon_min": 0.1}
    epsilons = [train("hanoi", "sarsa", {}, floored, episodes=n).agent.epsilon for n in (1, 3, 4)]
    assert epsilons == [0.5, 0.125, 0.1]


@pytest.mark.parametrize("env", ["hanoi", "frozen-lake"])
@pytest.mark.parametrize("agent", ["sarsa", "double-q", "dyna-q", "r-max"])
def test_the_reported_settings_repeat_the_run(env, agent):
    first = train(env, agent, episodes=40)
    again = train(env, agent, {}, first.settings, episodes=40)
    assert "gamma" in first.settings and "Settings: " in str(first)
    assert np.array_equal(first.history.steps, again.history.steps)


def test_why_finds_the_setting_that_mends_the_run(cli):
    line = "train frozen-lake q-learning -e slippery=false -a gamma=1 -a ties=first --episodes 40"
    found = cli(f"{line} --why --json").json["why"]
    assert found["mends"] == ["without gamma=1"]
    closed = {trial["change"]: trial["gap_closed"] for trial in found["trials"]}
    assert closed == {"none": 0, "without gamma=1": 1, "without ties=first": 0, "--episodes 400": 0}
    assert "What mends it: without gamma=1." in cli(f"{line} --why").out


@pytest.mark.filterwarnings("ignore:The step limit")
def test_why_tries_more_episodes_the_usual_limit_and_everything_at_once():
    def mends(params=None, **options):
        return rlkatas.why(train("hanoi", "q-learning", {}, params, **options)).summary()["mends"]

    assert mends(episodes=8) == ["--episodes 80"]
    assert mends(episodes=80, max_steps=6) == ["without --max-steps 6"]
    assert mends({"gamma": 0, "epsilon": 1, "alpha": 1e-9}, episodes=80) == [
        "all settings at their defaults"
    ]
    assert mends(episodes=200) == []


def test_an_agent_that_never_tries_the_better_actions_is_not_told_to_train_for_longer():
    result = train("frozen-lake", "q-learning", {}, {"epsilon": 0, "initial_q": 0}, episodes=5000)
    assert result.causes == ["unexplored"]


def corridor(at_door, staying):
    return [
        [
            [(1, max(s - 1, 0), staying, False)],
            [(1, s + 1, min(staying, 0), False)] if s < 9 else at_door,
        ]
        for s in range(10)
    ]


def test_a_rare_bonus_does_not_make_the_usual_ending_a_failure():
    rows = corridor([(0.99999, 0, 10, True), (0.00001, 0, 11, True)], -1)
    result = train(Listed(rows, 100), "q-learning", episodes=4)
    assert result.reached_goal == result.history.terminated.sum() > 0
    assert "hopeless" not in result.causes


def test_a_continuing_task_whose_rewards_lie_beyond_the_step_limit():
    game = Listed(corridor([(1, 9, 1, False)], 0.1), 5, 0.95)
    assert train(game, "q-learning", episodes=100).causes == ["step-limit"]


def test_an_ending_that_adds_little_is_not_the_goal():
    rows = [
        [[(1, 0, 0.1, False)], [(1, 1, 0, False)]],
        [[(1, 0, 0, False)], [(0.9999, 1, 1, False), (0.0001, 1, 20, True)]],
    ]
    assert train(Listed(rows, 100, 0.9), "q-learning", {}, {"gamma": 0.05}, episodes=20).causes == [
        "gamma"
    ]


def test_huge_rewards_and_markers_made_on_demand_are_not_divergence():
    class Marking(QLearning):
        def end_episode(self):
            self.rows = {0: [np.inf, -np.inf]}

    assert "diverged" not in train("hanoi", Marking, {"goal_reward": 1e200}, episodes=1).causes


def test_an_agent_that_acts_at_random_is_not_told_to_explore_when_a_right_value_stands_still():
    result = train("maximization-bias", "q-learning", episodes=50)
    assert not result.optimal and result.agent.epsilon > 0.9
    assert "unexplored" not in result.causes
