import warnings

import numpy as np
import pytest

import rlkatas
from support import SMALL_ENVIRONMENTS

gym = pytest.importorskip("gymnasium")

TWINS = [
    ("taxi", {}, "Taxi-v4", {}),
    ("taxi", {"rainy": True}, "Taxi-v4", {"is_rainy": True}),
    ("frozen-lake", {}, "FrozenLake-v1", {}),
    ("frozen-lake", {"slippery": False}, "FrozenLake-v1", {"is_slippery": False}),
    ("frozen-lake", {"map": "8x8"}, "FrozenLake8x8-v1", {}),
    ("cliff-walking", {}, "CliffWalking-v1", {}),
    ("cliff-walking", {"slippery": True}, "CliffWalking-v1", {"is_slippery": True}),
]


@pytest.mark.parametrize(("name", "params", "gym_id", "settings"), TWINS)
def test_ours_equals_gymnasiums_row_for_row(name, params, gym_id, settings):
    ours, theirs = rlkatas.to_gymnasium(name, **params), gym.make(gym_id, **settings)
    assert ours.P.keys() == theirs.unwrapped.P.keys()
    for state, rows in theirs.unwrapped.P.items():
        for action, row in rows.items():
            assert np.array(ours.P[state][action]) == pytest.approx(np.array(row), abs=1e-12)
    assert ours.initial_state_distrib == pytest.approx(theirs.unwrapped.initial_state_distrib)
    assert ours.spec.max_episode_steps == theirs.spec.max_episode_steps


@pytest.mark.parametrize(("name", "params", "gym_id", "settings"), TWINS)
def test_the_same_seed_and_actions_give_the_same_trajectory(name, params, gym_id, settings):
    def trajectory(env):
        steps = [env.reset(seed=5)]
        for action in np.random.default_rng(0).integers(env.action_space.n, size=2000):
            steps.append(env.step(action))
            steps += [env.reset()] if steps[-1][2] or steps[-1][3] else []
        masks = [step[-1]["action_mask"].tolist() for step in steps if name == "taxi"]
        return [step[:-1] for step in steps], masks

    assert trajectory(rlkatas.to_gymnasium(name, **params)) == trajectory(
        gym.make(gym_id, **settings)
    )


@pytest.mark.parametrize("name", SMALL_ENVIRONMENTS)
def test_it_passes_gymnasiums_checker(name):
    from gymnasium.utils.env_checker import check_env

    env = rlkatas.to_gymnasium(name, render_mode="ansi")
    with warnings.catch_warnings(action="error", category=UserWarning):
        check_env(env)
    assert isinstance(env, gym.Env) and env.render().strip()


def test_an_assigned_state_is_not_swallowed():
    env = rlkatas.to_gymnasium("taxi")
    env.reset(seed=1)
    env.s = env.encode(1, 1, 0, 3)
    assert env.step(0)[:2] == (223, -1)
    assert env.reset(options={"state": 0})[0] == 0


def test_any_environment_with_a_table_can_be_trained_on(cli):
    result = cli("train gym:FrozenLake8x8-v1 q-learning -e is_slippery=false --json").json
    assert (result["greedy_return"], result["max_steps"]) == (1, 200)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gym:Taxi-v4 -e fickle_passenger=true", "disagrees with its table"),
        ("gym:Blackjack-v1", "has no transition table"),
        ("gym:Taxi-v3", "Taxi-v4"),
        ("gym:Taxi-v4 -e snowy=true", "snowy"),
    ],
)
def test_what_the_bridge_cannot_trust_is_refused(cli, line, message):
    result = cli(f"solve {line}")
    assert result.status == 2 and message in result.err


def test_a_step_with_other_odds_than_its_table_is_refused(monkeypatch):
    from gymnasium.envs.toy_text import frozen_lake

    def favours_the_middle(chances, rng):
        return len(chances) // 2 if rng.random() < 0.15 else int(rng.integers(len(chances)))

    class Biased(frozen_lake.FrozenLakeEnv):
        def step(self, action):
            row = self.P[self.s][action]
            _, self.s, reward, ended = row[favours_the_middle(row, self.np_random)]
            return self.s, reward, ended, False, {}

    monkeypatch.setitem(
        gym.registry, "Biased-v0", gym.envs.registration.EnvSpec("Biased-v0", Biased)
    )
    with pytest.raises(rlkatas.RlkatasError, match=r"probability 0\.333 came up in"):
        rlkatas.make("gym:Biased-v0")


@pytest.mark.parametrize(
    ("gym_id", "arguments", "attributes"),
    [
        ("Taxi-v4", {"is_rainy": True, "fickle_passenger": False}, "desc locs max_row max_col"),
        ("FrozenLake-v1", {"map_name": "8x8", "is_slippery": False}, "desc nrow ncol"),
        ("FrozenLake8x8-v1", {"desc": ["SFH", "FFG"]}, "desc nrow ncol reward_range"),
        ("FrozenLake8x8-v1", {"desc": None, "max_episode_steps": 3}, "desc"),
        ("FrozenLake-v1", {"max_episode_steps": -1}, "desc"),
        ("CliffWalking-v1", {}, "shape start_state_index nS nA"),
    ],
)
def test_gymnasiums_ids_and_arguments_give_its_environment(gym_id, arguments, attributes):
    import rlkatas.bridge.ids

    def summary(env):
        steps = [env.reset(seed=3)[0]]
        for action in np.random.default_rng(0).integers(4, size=250):
            steps.append(step := env.step(action)[:4])
            steps += [env.reset()[0]] if step[2] or step[3] else []
        values = [np.array(getattr(env.unwrapped, name)).tolist() for name in attributes.split()]
        return steps, values, env.spec.name, env.spec.max_episode_steps, env.spec.reward_threshold

    theirs = summary(gym.make(gym_id, **arguments))
    assert summary(ours := rlkatas.to_gymnasium(gym_id, **arguments)) == theirs
    assert summary(gym.make(ours.spec)) == theirs
    assert summary(gym.make(f"rlkatas/{gym_id}", **arguments)) == theirs


def test_an_argument_that_we_cannot_honour_is_refused():
    with pytest.raises(rlkatas.RlkatasError, match="only fickle_passenger=False"):
        rlkatas.to_gymnasium("Taxi-v4", fickle_passenger=True)


def test_render_follows_the_mode(capsys):
    with pytest.warns(UserWarning, match="render_mode"):
        assert rlkatas.to_gymnasium("hanoi").render() is None
    assert not capsys.readouterr().out
    env = gym.make("rlkatas.bridge.ids:rlkatas/hanoi-v0", disks=2, render_mode="ansi_list")
    env.reset()
    env.step(0)
    before, after = env.render()
    assert before != after
