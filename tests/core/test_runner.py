import json
import signal
import subprocess
import sys

import numpy as np
import pytest

import rlkatas
from rlkatas import RlkatasError, RlkatasWarning, evaluate, train
from rlkatas.runner import stopping
from support import Listed, posix_only, run, same_run


class Always(rlkatas.Agent):
    def __init__(self, task, rng, action=0):
        self.action, self.n_states, self.seen = action, task.n_states, []

    def act(self, state):
        return self.action

    def learn(self, state, action, reward, next_state, terminated):
        self.seen.append(terminated)

    def policy(self):
        return [0] * self.n_states


@pytest.mark.filterwarnings("ignore:The step limit")
def test_it_runs_exactly_the_episodes_asked_for_and_records_each():
    result = train("taxi", Always, {}, {"action": 4}, episodes=7, max_steps=3)
    history = result.history
    assert (result.episodes, result.steps, result.stopped) == (7, 21, "episodes")
    assert history.steps.tolist() == [3] * 7
    assert (history.returns == -3 - 9 * history.penalties).all() and history.penalties.min() >= 2


def test_the_step_limit_is_not_termination():
    game = Listed([[[(1, 1, -1, False)]], [[(1, 1, 5, True)]]])
    with pytest.warns(RlkatasWarning):
        cut = train(game, Always, episodes=1, max_steps=1)
    whole = train(game, Always, episodes=1, max_steps=2)
    assert (cut.agent.seen, cut.history.terminated.tolist()) == ([False], [False])
    assert (whole.agent.seen, whole.history.terminated.tolist()) == ([False, True], [True])


@pytest.mark.parametrize("action", [6, -1, 0.5])
def test_an_invalid_action_names_the_agent(action):
    with pytest.raises(
        RlkatasError, match=f"agent Always chose the invalid action {action} in state"
    ):
        train("taxi", Always, {}, {"action": action})


def test_a_crash_names_the_agent_and_its_line():
    class Crasher(Always):
        def act(self, state):
            return 1 // 0

    with pytest.raises(
        RlkatasError, match=r"Crasher raised ZeroDivisionError.*test_runner.py, line"
    ):
        train("taxi", Crasher)


def test_it_says_why_it_stopped():
    assert "the policy is optimal" in str(train("hanoi", "q-learning"))
    assert "stopped improving" in str(train("hanoi", Always))
    assert "budget of 5,000 steps" in str(train("taxi", "q-learning", budget=5000))


def test_a_flat_score_is_no_plateau_while_the_way_is_still_being_found(monkeypatch):
    monkeypatch.setattr(stopping, "patience", lambda table: 2000)
    result = train("hanoi", "q-learning", {"disks": 5, "noise": 0.1}, budget=600_000)
    assert result.greedy_return > 50


def test_the_same_seed_gives_the_same_result_in_another_process():
    line = "train hanoi double-q -e noise=0.2 --episodes 50 --seed 3 --json"
    theirs = json.loads(run(*line.split()).stdout)
    ours, other = (train("hanoi", "double-q", {"noise": 0.2}, episodes=50, seed=s) for s in (3, 4))
    assert (theirs["steps"], theirs["greedy_return"]) == (ours.steps, ours.greedy_return)
    assert not same_run(ours, other)


def test_the_agents_draws_do_not_move_the_environments():
    class Wasteful(Always):
        def __init__(self, task, rng):
            super().__init__(task, rng)
            rng.random(1000)

    lengths = [
        train("frozen-lake", a, episodes=50).history.steps.tolist() for a in (Always, Wasteful)
    ]
    assert lengths[0] == lengths[1]


def test_evaluation_never_learns():
    agent = train("taxi", "q-learning", episodes=50).agent
    before = agent.q.copy(), agent.rng.bit_generator.state
    assert evaluate("taxi", agent, epsilon=0.3, episodes=20).mean_penalties > 0
    assert np.array_equal(agent.q, before[0]) and agent.rng.bit_generator.state == before[1]


def test_start_0_starts_in_state_0(cli):
    result = cli("evaluate taxi value-iteration --start 0 --json").json
    assert (result["mean_steps"], result["greedy_return"]) == (2, 19)


def test_a_policy_that_loops_for_ever_is_reported():
    result = evaluate("taxi", np.zeros((500, 6)), max_steps=None)
    assert result.greedy_return is None and "loops for ever" in str(result)
    assert train("cliff-walking", Always).stopped == "endless"


def test_a_short_limit_is_explained_before_training():
    def stop(what, *_):
        assert what == "rows" or "takes at least 127 steps" in str(caught[0].message)

    with pytest.warns(RlkatasWarning) as caught:
        train("hanoi", "q-learning", {"disks": 7}, max_steps=99, episodes=1, progress=stop)


def test_ctrl_c_keeps_and_reports_what_was_learned():
    def interrupt(what, done, total):
        if what == "episodes" and done > 100:
            signal.raise_signal(signal.SIGINT)

    result = train("taxi", "q-learning", episodes=10**6, progress=interrupt, engine="python")
    assert result.stopped == "interrupted" and 100 < result.episodes < 10**6
    assert result.greedy_return == rlkatas.exact_score(result.table, result.agent.q).greedy_return


@posix_only
def test_ctrl_c_on_the_command_line_still_saves(cli, here):
    (here / "plug.py").write_text(
        "import signal\nfrom rlkatas import hookimpl\nfrom rlkatas_agents.sarsa import Sarsa\n"
        "class Stopper(Sarsa):\n    def start_episode(self, episode):\n"
        "        if episode == 40: signal.raise_signal(signal.SIGINT)\n"
        "@hookimpl\ndef rlkatas_agents(): return {'stopper': Stopper}\n"
    )
    result = cli("train taxi stopper --episodes 1000000 --save a.npz --plugin plug.py --json")
    assert (result.status, result.json["stopped"]) == (130, "interrupted")
    assert (
        cli("evaluate taxi --load a.npz --json").json["greedy_return"]
        == result.json["greedy_return"]
    )


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [("--help", "numpy"), ("train taxi q-learning --episodes 50", "numba scipy matplotlib joblib")],
)
def test_short_jobs_import_nothing_heavy(line, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "rlkatas", *line.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in imports and not set(unwanted.split()) & set(imports)
