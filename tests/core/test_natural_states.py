"""Hashable states, legal actions and reward noise, through every part that meets them."""

import numpy as np
import pytest

import rlkatas
from rlkatas import Agent, Environment, Outcome, RlkatasError, build_table, check, solve, train
from support import needs_numba, same_run


class Stairs(Environment):
    """Climb one or two steps, but never past the top. Two at once are tiring."""

    actions, max_steps = ("one", "two"), 20

    def __init__(self, noise: float = 0.0):
        self.noise = noise

    def starts(self):
        return [(1.0, (0, "fresh"))]

    def legal_actions(self, state):
        return ["one", "two"] if state[0] < 4 and state[1] == "fresh" else [0]

    def outcomes(self, state, action):
        assert state[0] < 5 and action in [
            self.actions.index(a) if a else 0 for a in self.legal_actions(state)
        ]
        step = state[0] + 1 + action
        return [Outcome(1.0, (step, "tired" if action else "fresh"), -1.0, step == 5)]

    def reward_noise(self, state, action):
        return self.noise


class Careless(Agent):
    compilable = True

    def __init__(self, task, rng):
        self.n_states, self.rng, self.legal = task.n_states, rng, task.legal

    def act(self, state):
        return int(self.rng.random() * 2)

    def learn(self, state, action, reward, next_state, terminated):
        pass

    def policy(self):
        return np.ones(self.n_states, int)


def test_states_are_found_sorted_and_shown_as_values():
    table = build_table(Stairs)
    assert table.states[:3] == [(0, "fresh"), (1, "fresh"), (2, "fresh")] and table.n_states == 10
    assert table.describe(3) == "state (2, 'tired')" and check(Stairs).passed
    assert solve(table).value == -3
    assert rlkatas.evaluate(Stairs, solve(table), start=(3, "fresh")).value == -1
    with pytest.raises(RlkatasError, match="no start"):
        rlkatas.evaluate(Stairs, solve(table), start=(9, "fresh"))


def test_an_illegal_choice_is_a_wasted_penalised_step_and_the_report_says_so():
    result = train(Stairs, Careless, episodes=50)
    assert result.run.illegal_steps == result.history.penalties.sum() > 0
    assert (result.history.returns == -result.history.steps - result.history.penalties).all()
    assert "illegal actions" in str(result) and result.causes == ["illegal-actions"]
    assert "takes two, which is illegal" in str(result.mistakes[0])
    assert result.agent.legal[3].tolist() == [True, False]


def test_the_table_keeps_the_mean_and_the_runs_get_the_noise():
    result = rlkatas.evaluate(Stairs, "policy-iteration", {"noise": 2}, episodes=4000)
    assert result.value == -3 and result.mean_return == pytest.approx(-3, abs=0.2)
    assert result.history.returns.std() == pytest.approx(2 * 3**0.5, rel=0.05)
    assert not result.table.task().deterministic
    assert result.table.fingerprint != build_table(Stairs).fingerprint


@needs_numba
def test_both_engines_draw_the_same_noise():
    runs = [
        train(Stairs, Careless, {"noise": 1}, episodes=99, engine=e) for e in ("python", "compiled")
    ]
    assert same_run(*runs) and runs[0].run.illegal_steps == runs[1].run.illegal_steps


def test_a_saved_agent_finds_its_table_again(here):
    solve(Stairs).save("a.npz")
    assert rlkatas.evaluate(Stairs, load="a.npz").optimal


def test_a_q_table_is_read_among_the_legal_actions():
    assert rlkatas.evaluate(Stairs, np.tile([-5.0, 0.0], (10, 1)), epsilon=0.5).mean_penalties == 0


def test_stepping_by_hand_and_playing_refuse_an_illegal_action(capsys):
    game = rlkatas.Simulator(Stairs)
    assert game.step("two").state == (2, "tired") and game.legal_actions() == [0]
    with pytest.raises(RlkatasError, match="two is not legal here"):
        game.step(1)
    assert rlkatas.play(Stairs, keys=["two", "two", "one", "two"]).actions == [1, 0, 1]
    assert "'two' is not legal here" in capsys.readouterr().out


def test_gymnasium_gets_the_mask_and_the_noise():
    gym = pytest.importorskip("gymnasium")
    env = rlkatas.to_gymnasium(Stairs, noise=1)
    env.reset(seed=0)
    _, reward, _, _, info = env.step(1)
    assert info["action_mask"].tolist() == [1, 0] and reward != -1
    theirs = gym.make("Taxi-v4").unwrapped
    assert np.array_equal(
        build_table("taxi", {"masked": True}).legal, [theirs.action_mask(s) for s in range(500)]
    )


@pytest.mark.parametrize("env", ["taxi", "hanoi"])
def test_masking_leaves_the_optimum_as_it_is(env):
    assert solve(env, {"masked": True}).value == solve(env).value


@pytest.mark.parametrize(
    "grow", [lambda s: s + 1, lambda s: 2 * s + 1, lambda s: (s, 0), lambda s: f"{s}{s}"]
)
def test_states_that_never_stop_growing_are_refused(grow):
    class Growing(Environment):
        actions = ("on",)

        def starts(self):
            return [(1.0, 0)]

        def outcomes(self, state, action):
            return [Outcome(1.0, grow(state), 0.0, False)]

    with pytest.raises(RlkatasError, match="keep growing"):
        solve(Growing)


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("legal-actions", {"legal_actions": lambda self, state: [0] * (state[0] < 2)}),
        ("outcomes", {"legal_actions": lambda self, state: [2]}),
        ("outcomes", {"outcomes": lambda self, state, action: [(1.0, [1], 0.0, True)]}),
        ("starts", {"starts": lambda self: [(1.0, [0])]}),
        ("reward-noise", {"reward_noise": lambda self, state, action: -1}),
    ],
)
def test_a_broken_rule_is_named(rule, fault):
    assert [f.rule for f in check(type("Broken", (Stairs,), fault)).failures] == [rule]
