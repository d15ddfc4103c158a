import json
import pickle
from collections import defaultdict, deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkatas
from rlkatas import RlkatasError, evaluate, train
from rlkatas.saving.attributes import _Packer, _Unpacker
from rlkatas_agents.q_learning import QLearning
from support import AGENTS, ROOT

NOISY = {"disks": 2, "noise": 0.2}


@pytest.mark.parametrize("agent", AGENTS)
def test_training_goes_on_exactly_where_it_stopped(agent, here):
    train("hanoi", agent, NOISY, episodes=20, seed=2, max_steps=15).save("a.npz")
    rest = train("hanoi", agent, load="a.npz", episodes=20)
    whole = train("hanoi", agent, NOISY, episodes=40, seed=2, max_steps=15)
    assert rest.history.returns.tolist() == whole.history.returns[20:].tolist()
    assert np.array_equal(rest.policy, whole.policy)


def test_settings_come_back_unless_others_are_given(here):
    train("hanoi", "sarsa", {}, {"gamma": 0.8, "epsilon": 0.2}, episodes=5).save("a.npz")
    agent = train(
        "hanoi", "sarsa", {}, {"epsilon": 0.4, "alpha": 0.3}, load="a.npz", episodes=1
    ).agent
    assert (agent.gamma, agent.epsilon, agent.learning_rate.alpha) == (0.8, 0.4, 0.3)


def test_a_file_of_format_1_opens_whole():
    file = ROOT / "tests" / "data" / "agent-format-1.npz"
    assert evaluate("hanoi", load=file).greedy_return == 98
    with np.load(file) as stored:
        resumed = train("hanoi", "q-learning", load=file, episodes=1)
        assert np.array_equal(resumed.agent.q, stored["agent.q"]) and resumed.agent.gamma == 0.9


class Counting(rlkatas.Agent):
    def __init__(self, task, rng, keep_a_lock=False):
        self.counts, self.n_states = defaultdict(lambda: np.zeros(6)), task.n_states
        self.other = object() if keep_a_lock else None

    def act(self, state):
        self.counts[state, "row"][action := int(self.counts[state, "row"].argmin())] += 1
        return action

    def policy(self):
        return np.zeros(self.n_states, int)


def test_an_agent_that_keeps_dicts_goes_on_too(here):
    train("hanoi", Counting, episodes=2).save("a.npz")
    rest, whole = (
        train("hanoi", Counting, load="a.npz", episodes=2),
        train("hanoi", Counting, episodes=4),
    )
    assert str(rest.agent.counts.items()) == str(whole.agent.counts.items())


def test_what_could_not_be_saved_is_never_silently_lost(here):
    with pytest.warns(rlkatas.RlkatasWarning, match=r"self\.other"):
        train("hanoi", Counting, {}, {"keep_a_lock": True}, episodes=1).save("a.npz")
    with pytest.raises(RlkatasError, match=r"self\.other"):
        train("hanoi", Counting, load="a.npz")
    train("hanoi", "sarsa", {}, {"epsilon": lambda _: 0.5}, episodes=1).save("b.npz")
    with pytest.raises(RlkatasError, match=r"value of epsilon\. Give it again"):
        train("hanoi", "sarsa", load="b.npz")


PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(st.recursive(PLAIN, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(PLAIN, x)))
def test_plain_data_comes_back_as_it_was(value):
    assert repr(_Unpacker({}).unpack(json.loads(json.dumps(_Packer().pack(value))))) == repr(value)


class Tangled(rlkatas.Agent):
    """Holds its numbers in the many ways that people do."""

    def __init__(self, task, rng, epsilon: float = 1.0):
        self.eps, self.rng = epsilon, rng
        self.a, self.b = np.zeros((task.n_states, 6)), np.zeros((task.n_states, 6))
        self.tables, self.current, self.first_row = [self.a, self.b], self.a, self.a[0]
        self.nested, self.recent = defaultdict(lambda: defaultdict(lambda: 0.5)), deque(maxlen=3)

    def start_episode(self, episode):
        self.eps, self.current = self.eps * 0.9, self.tables[episode % 2]
        self.tally = getattr(self, "tally", defaultdict(int))

    def act(self, state):
        action = int(self.rng.integers(6))
        for table in (self.current, self.tables[0]):
            table[state, action] += self.eps
        self.first_row[0] += self.nested[state][action]
        self.tally[np.int64(action)] += 1
        self.recent.append({action})
        return action

    def policy(self):
        return (self.a + self.b).argmax(axis=1)


def test_shared_arrays_and_nested_containers_come_back_whole(here):
    train("hanoi", Tangled, episodes=2, max_steps=9).save("a.npz")
    rest = train("hanoi", Tangled, load="a.npz", episodes=3).agent
    whole = train("hanoi", Tangled, episodes=5, max_steps=9).agent
    assert np.array_equal(rest.tables, whole.tables) and rest.current is rest.a
    for name in ("nested", "tally", "recent", "eps"):
        assert getattr(rest, name) == getattr(whole, name)


def test_a_new_parameter_wins_over_what_became_of_the_old_one(here):
    train("hanoi", Tangled, episodes=20).save("a.npz")
    assert train("hanoi", Tangled, {}, {"epsilon": 0.5}, load="a.npz", episodes=1).agent.eps == 0.45


def test_a_result_brings_its_environments_parameters():
    assert (
        evaluate("frozen-lake", rlkatas.solve("frozen-lake", {"slippery": False})).greedy_return
        == 1
    )


def test_saving_over_other_work_keeps_it(cli, here):
    cli("train hanoi q-learning --save a.npz")
    first = (here / "a.npz").read_bytes()
    cli("train hanoi q-learning --save a.npz")
    assert "kept as a.npz.1.bak" in cli("solve taxi --save a.npz").err
    assert (here / "a.npz.1.bak").read_bytes() == first
    assert sorted(file.name for file in here.iterdir()) == ["a.npz", "a.npz.1.bak"]


def test_anyones_q_table_gets_its_exact_score_and_wrong_states(cli):
    q = rlkatas.solve("taxi").q
    q[123, 4] = 99
    np.save("q.npy", q.astype(np.float32))
    result = cli("evaluate taxi --load q.npy --json").json
    assert result["greedy_return"] == evaluate("taxi", q.tolist()).greedy_return < 7.93
    assert [mistake["state"] for mistake in result["mistakes"]] == [123]


class Bomb:
    def __reduce__(self):
        return open, ("exploded", "w")


def newer(path):
    np.savez(path, about=json.dumps({"format": "rlkatas-agent", "version": 99}).encode())


def cut_short(path):
    rlkatas.solve("taxi").save(path) if path.suffix == ".npz" else np.save(path, np.ones((500, 6)))
    path.write_bytes(path.read_bytes()[:-200])


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.npz", lambda path: rlkatas.solve("hanoi").save(path), "was saved for hanoi"),
        ("a.npy", lambda path: np.save(path, np.ones((6, 500))), "Transpose it"),
        ("a.npy", lambda path: np.save(path, np.ones((16, 4))), "needs (500, 6)"),
        ("a.npy", lambda path: np.save(path, np.full((500, 6), np.nan)), "holds NaN"),
        ("a.npy", lambda path: np.save(path, np.array([Bomb()])), "pickled objects"),
        ("a.npy", lambda path: path.write_bytes(pickle.dumps(Bomb())), "is a pickle"),
        ("a.npy", lambda path: path.write_text("1,2,3"), "needs (500, 6)"),
        ("a.npy", lambda path: path.touch(), "truncated"),
        ("a.npy", cut_short, "truncated"),
        ("a.npz", cut_short, "truncated"),
        ("a.npz", newer, "Upgrade rlkatas"),
        ("a.npz", lambda path: None, "no file"),
    ],
)
def test_a_bad_file_gets_a_message(cli, here, name, make, message):
    make(here / name)
    result = cli(f"evaluate taxi --load {name}")
    assert result.status == 2 and message in result.err
    assert not (here / "exploded").exists()


def test_a_file_for_other_parameters_or_another_agent_is_refused(cli):
    cli("train taxi q-learning --episodes 1 --save a.npz")
    assert "different environment" in cli("evaluate taxi -e rainy=true --load a.npz").err
    assert "holds the agent q-learning" in cli("train taxi sarsa --load a.npz").err


FORMAT_1 = ROOT / "tests" / "data" / "format-1"


@pytest.mark.parametrize(
    ("name", "then"), json.loads((FORMAT_1 / "resumed.json").read_text()).items()
)
def test_each_agent_of_format_1_goes_on_as_it_did_in_that_release(name, then):
    result = train(then["env"], then["agent"], load=FORMAT_1 / f"{name}.npz", episodes=12)
    assert result.history.steps.tolist() == then["steps"]
    assert then["q_sum"] is None or result.agent.q.sum() == pytest.approx(then["q_sum"], rel=1e-12)


def test_declared_state_survives_the_renaming_of_an_attribute(here):
    def keeping(attribute):
        def init(self, task, rng):
            vars(self).update({attribute: np.zeros(27), "scratch": object()})

        def act(self, state):
            getattr(self, attribute)[state] += 1
            return 0

        methods = {"__init__": init, "act": act, "policy": lambda self: [0] * 27}
        return type("Mine", (rlkatas.Agent,), methods | {"saved_state": {"visits": attribute}})

    train("hanoi", keeping("n"), episodes=2).save("a.npz")
    assert train("hanoi", keeping("counts"), load="a.npz", episodes=1).agent.counts.sum() == 600


def test_a_subclass_of_a_built_in_has_its_own_attributes_saved_too(here):
    class Counted(QLearning):
        steps = 0

        def learn(self, *step):
            self.steps += 1
            super().learn(*step)

    train("hanoi", Counted, NOISY, episodes=3).save("a.npz")
    rest, whole = (
        train("hanoi", Counted, load="a.npz", episodes=3),
        train("hanoi", Counted, NOISY, episodes=6),
    )
    assert rest.agent.steps == whole.steps and np.array_equal(rest.agent.q, whole.agent.q)
