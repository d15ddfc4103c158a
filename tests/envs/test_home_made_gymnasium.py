import random

import numpy as np
import pytest

import rlkatas
from rlkatas_envs import gymnasium_audit
from rlkatas_envs.from_gymnasium import class_for_instance

gym = pytest.importorskip("gymnasium")


class Ladder(gym.Env):
    """Climb from rung 0 to rung 2, which has no row. A try fails, succeeds or falls."""

    def __init__(self, chances=(0.0, 1.0, 0.0), starts=(0,)):
        self.observation_space, self.action_space = gym.spaces.Discrete(3), gym.spaces.Discrete(1)
        stay, climb, fall = chances
        self.starts = starts
        self.P = self.rules = {
            s: {0: [(stay, s, -1, False), (climb, s + 1, -1, s == 1), (fall, 0, -1, False)]}
            for s in range(2)
        }

    def reset(self, seed=None, options=None):
        self.rng = self.rng if seed is None else random.Random(seed)
        self.s = self.rng.choice(self.starts)
        return self.s, {}

    def step(self, action):
        row = self.rules[self.s][action]
        [(_, self.s, reward, terminated)] = self.rng.choices(row, [float(o[0]) for o in row])
        return self.s, reward, terminated, False, {}


@pytest.fixture(autouse=True)
def ladder(monkeypatch):
    monkeypatch.setattr(gymnasium_audit, "STEPS", 300)
    spec = gym.envs.registration.EnvSpec("Ladder-v0", Ladder, order_enforce=False)
    monkeypatch.setitem(gym.registry, spec.id, spec)


@pytest.mark.parametrize(
    ("chances", "value"),
    [((0, 1, 0), -2), ((0.9, 0.1, 1 - 0.9 - 0.1), -20), (np.float32([1 / 3] * 3), -9)],
)
def test_it_needs_no_render_mode_and_rounding_is_forgiven(chances, value):
    assert rlkatas.solve("gym:Ladder-v0", {"chances": chances}).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("chances", "cause"), [("(0.5,0.4,0)", "sum to 0.9"), ("[0.6,0.5,-0.1]", "-0.1 is below 0")]
)
def test_a_real_error_is_refused_with_its_row(cli, chances, cause):
    result = cli(f"solve gym:Ladder-v0 -e chances={chances}")
    assert result.status == 2 and "state 0, action 0" in result.err and cause in result.err


@pytest.mark.parametrize(("starts", "value"), [((0, 1), -1.5), ((0, 1, 1, 1), -1.25)])
def test_unpublished_starts_are_sampled_and_it_says_so(starts, value):
    with pytest.warns(rlkatas.RlkatasWarning, match=r"found by sampling reset\(\)"):
        assert rlkatas.solve("gym:Ladder-v0", {"starts": starts}).value == pytest.approx(value)


def test_an_instance_is_read_from_its_wrappers_table_and_left_as_it_was():
    class Doubled(gym.RewardWrapper):
        def __init__(self, env):
            super().__init__(env)
            self.P = {s: {0: [(1, s + 1, -2, s == 1)]} for s in range(2)}

        def reward(self, reward):
            return 2 * reward

    env = gym.wrappers.TimeLimit(Doubled(Ladder()), 7)
    solution = rlkatas.solve(class_for_instance(env))
    assert (solution.value, solution.table.max_steps) == (-4, 7)
    assert not hasattr(env.unwrapped, "s")


def test_a_map_may_be_typed_as_in_python():
    theirs = rlkatas.build_table("gym:FrozenLake-v1", {"desc": "['SFH','FFG']"})
    ours = rlkatas.build_table("frozen-lake", {"map": "SFH/FFG"})
    assert theirs.next_state.tolist() == ours.next_state.tolist()


def test_an_array_of_bytes_is_saved_with_the_agent(here):
    desc = np.asarray(["SFH", "FFG"], "c")
    rlkatas.train("gym:FrozenLake-v1", "value-iteration", {"desc": desc}).save("agent.npz")
    assert rlkatas.evaluate("gym:FrozenLake-v1", load="agent.npz", episodes=1).table.n_states == 6


def test_the_seed_fixes_a_generated_map_and_its_agent_loads_again(here):
    first, again, other = (
        rlkatas.train("gym:FrozenLake-v1", "random", {"map_name": "None"}, episodes=1, seed=seed)
        for seed in (1, 1, 2)
    )
    assert first.table.fingerprint == again.table.fingerprint != other.table.fingerprint
    first.save("agent.npz")
    loaded = rlkatas.evaluate("gym:FrozenLake-v1", load="agent.npz", episodes=1, seed=5)
    assert loaded.table.fingerprint == first.table.fingerprint
    holes = [cell == b"H" for cell in first.table.rules.easel.desc.ravel()]
    assert [first.table.row(s, 0) == [(1, s, 0, True)] for s in range(63)] == holes[:63]


def test_dollars_in_its_text_are_not_mathematics():
    figures = pytest.importorskip("matplotlib.figure")

    class Priced(Ladder):
        metadata = {"render_modes": ["ansi"]}  # noqa: RUF012

        def render(self):
            return r"$\frac$" if self.render_mode == "ansi" else None

    figure = figures.Figure()
    class_for_instance(Priced())().draw(axes := figure.subplots(), 0)
    figure.draw_without_rendering()
    assert axes.texts[0].get_text() == r"$\frac$"
