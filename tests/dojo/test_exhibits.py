"""Each kata's lab.py runs the learner's own code: a right answer learns, and a wrong one shows."""

import numpy as np
import pytest

import rlkatas
from rlkatas import RlkatasError
from rlkatas_dojo import Wrong
from rlkatas_dojo.exhibits import DirectCode, exhibit_of
from rlkatas_dojo.verification import pitfalls_of

KATAS = {entry.name: entry.item for entry in rlkatas.load_plugins().entries("kata")}

# For each kata, a mistake that its exhibit shows within a few episodes.
MISTAKES = {
    "any-disks": "view-misses-the-parity",
    "bandit": "keeps-only-the-last-reward",
    "double-q": "only-one-table-learns",
    "dyna": "draws-once",
    "encode-state": "row-and-column-swapped",
    "episode-loop": "never-takes-the-last-action",
    "epsilon-decay": "decays-per-step",
    "epsilon-greedy": "epsilon-reversed",
    "find-the-bug": "small-lessons-vanish",
    "hanoi-rules": "finish-not-noticed",
    "monte-carlo": "last-visit-for-first",
    "n-step": "skips-the-last-steps",
    "policy-evaluation": "stops-after-one-sweep",
    "policy-iteration": "stops-after-one-sweep",
    "q-learning": "never-bootstraps",
    "reinforce": "gradient-with-the-wrong-sign",
    "returns": "returns-in-reverse-order",
    "sarsa-cliff": "learns-from-the-best-action",
    "seven-disks": "step-limit-too-short",
    "ship-a-plugin": "no-way-to-end",
    "taxi-rules": "drives-through-walls",
    "td-prediction": "bootstraps-when-terminated",
    "traces": "marks-before-fading",
    "train-and-evaluate": "argmax-for-max",
    "value-iteration": "picks-the-worst-action",
}
ENDS_NEAR = {"reinforce", "ship-a-plugin"}  # a softmax is never greedy, and a game may be any
SLOW_TO_SHOW = {"double-q", "find-the-bug"}  # their values stay at 0 for a while
QUICK = {
    "any-disks", "bandit", "dyna", "hanoi-rules", "policy-evaluation", "policy-iteration",
    "sarsa-cliff", "taxi-rules", "td-prediction", "train-and-evaluate", "value-iteration",
}  # fmt: skip
AGENTS = sorted(
    set(MISTAKES) - {"encode-state", "hanoi-rules", "ship-a-plugin", "taxi-rules"}
)  # the others' code is the environment


def train(name, source=None, *, env=None, env_params=None, episodes=None, **agent_params):
    exhibit, names = exhibit_of(KATAS[name]), {}
    exec(source or KATAS[name].text("solution.py"), names)
    own_env, agent = (
        part if isinstance(part, str) else part(DirectCode(names))
        for part in (exhibit.env, exhibit.agent)
    )
    return rlkatas.train(
        env or own_env,
        agent,
        env_params if env else exhibit.env_params,
        {**exhibit.agent_params, **agent_params},
        episodes=episodes or exhibit.episodes,
        gamma=None if env else exhibit.gamma,
        engine="python",
    )


def mutant(name, mistake):
    [pitfall] = [pitfall for pitfall in pitfalls_of(KATAS[name]) if pitfall.name == mistake]
    return pitfall.spoil(KATAS[name].text("solution.py"))


def test_every_kata_but_tuning_has_an_exhibit():
    assert {name for name, kata in KATAS.items() if exhibit_of(kata)} == set(MISTAKES)
    assert set(KATAS) - set(MISTAKES) == {"tuning"}


@pytest.mark.parametrize(
    ("name", "file"),
    [
        pytest.param(name, file, marks=[] if name in QUICK else pytest.mark.slow)
        for name in MISTAKES
        for file in ("solution.py", "twin.py")
    ],
)
def test_a_right_answer_reaches_the_exact_one(name, file):
    training = train(name, KATAS[name].text(file))
    if training.agent.predicts:
        assert training.value_error < (1e-5 if training.agent.planner else 0.06)
    elif name == "sarsa-cliff":  # the safe way round is the lesson
        assert (training.value, training.causes) == (-17, ["on-policy"])
    elif name in ENDS_NEAR:
        assert training.value == pytest.approx(training.optimal_value, rel=0.01)
    else:
        assert training.optimal
        assert not training.advice


@pytest.mark.filterwarnings("ignore::rlkatas.RlkatasWarning")
@pytest.mark.parametrize(("name", "mistake"), MISTAKES.items())
def test_a_wrong_answer_changes_the_run(name, mistake):
    def result(source):
        training = train(name, source, episodes=200 if name in SLOW_TO_SHOW else 12)
        values = np.asarray(training.agent.values()).tolist()
        return training.table.fingerprint, training.history.returns.tolist(), values

    right = result(None)
    assert result(None) == right
    assert result(mutant(name, mistake)) != right


@pytest.mark.parametrize("name", sorted(set(AGENTS) - {"bandit"}))
def test_illegal_actions_are_never_taken_or_preferred(name):
    training = train(name, env="hanoi", env_params={"disks": 2, "masked": True}, episodes=5)
    values, chances = training.agent.values(), training.policy
    chances = np.eye(6)[chances] if chances.ndim == 1 else chances
    assert not training.run.illegal_steps
    assert not chances[~training.table.legal].any()
    assert values is None or np.isfinite(values).all()


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("bandit", {"exploration": "ucb"}),
        ("td-prediction", {"method": "monte-carlo"}),
        ("n-step", {"n": 1}),
        ("traces", {"replacing": True}),
        ("dyna", {"planning_steps": 0}),
        ("epsilon-decay", {"epsilon_decay": 0.5}),
        ("find-the-bug", {"learner": "patroller"}),
    ],
)
def test_a_control_has_an_effect(name, settings):
    episodes = 100 if name in SLOW_TO_SHOW else 12
    usual, changed = (train(name, episodes=episodes, **given) for given in ({}, settings))
    assert not np.array_equal(usual.agent.values(), changed.agent.values())


def test_batches_of_episodes_give_the_mean_over_all_of_them():
    spy = "\nSEEN, inner = [], state_values\n" + (
        "def state_values(episodes, n_states, gamma):\n"
        "    SEEN.append(episodes[-1])\n"
        "    state_values.overall = inner(SEEN, n_states, gamma)\n"
        "    return inner(episodes, n_states, gamma)\n"
    )
    names = {}
    exec(KATAS["monte-carlo"].text("solution.py") + spy, names)
    agent = exhibit_of(KATAS["monte-carlo"]).agent(DirectCode(names))
    values = rlkatas.train("gridworld", agent, episodes=23).agent.values()
    assert values == pytest.approx(names["state_values"].overall)


@pytest.mark.parametrize(
    ("name", "env", "env_params", "message"),
    [
        ("any-disks", "taxi", {}, "needs hanoi"),
        ("bandit", "gridworld", {}, "needs a bandit"),
        ("policy-evaluation", "taxi", {}, "may not settle"),
        ("reinforce", "cliff-walking", {}, "with a step limit"),
        ("value-iteration", "gridworld", {"step_reward": 1}, "may not settle"),
        ("value-iteration", "hanoi", {"disks": 7}, "up to 10,000 outcomes"),
    ],
)
def test_an_environment_that_cannot_suit_is_refused(name, env, env_params, message):
    with pytest.raises(RlkatasError, match=message):
        train(name, env=env, env_params=env_params)


@pytest.mark.parametrize(
    ("name", "mistake", "message"),
    [
        ("encode-state", "counts-from-1", "the states are 0 to 499"),
        ("episode-loop", "draws-one-action-too-many", "the choices were 0 to 3"),
        ("sarsa-cliff", "steps-after-the-end", "again after"),
        ("ship-a-plugin", "offers-an-instance", "a subclass of Environment"),
        ("taxi-rules", "drives-off-the-map", "not a possible situation"),
    ],
)
def test_code_that_cannot_run_is_told_why(name, mistake, message):
    with pytest.raises(Wrong, match=message):
        train(name, mutant(name, mistake))
