"""Every engine computes what plain Python computes, or says that it cannot."""

import math
import random
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import rlkatas
from rlkatas import Agent, RlkatasError, RlkatasWarning, train
from rlkatas.engines.program import Program
from rlkatas.engines.scalar_code import is_scalar_code
from rlkatas.plugins.recipes import recipe
from rlkatas.runner import loop
from rlkatas.runner.run import Run
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas_agents.q_learning import QLearning
from support import AGENTS, needs_numba, same_run, slow_except

NATURAL = runpy.run_path(str(Path(__file__).with_name("natural_agents.py")))
NOISY = {"disks": 2, "noise": 0.2}


@needs_numba
@pytest.mark.parametrize(
    "name",
    slow_except(
        "Tutorial",
        ["Tutorial", "Boltzmann", "Traces", "Sarsa", "Replay", "Ucb", "Shaped", "Decaying"],
    ),
)
def test_agents_that_are_written_naturally_compile_and_resume(name, here):
    agent = NATURAL[name]
    train("hanoi", agent, NOISY, episodes=10, engine="compiled").save("a.npz")
    rest = train("hanoi", agent, load="a.npz", episodes=10, engine="compiled")
    whole = train("hanoi", agent, NOISY, episodes=20, engine="python")
    assert rest.history.steps.tolist() == whole.history.steps[10:].tolist()
    assert rest.agent.q == pytest.approx(whole.agent.q, rel=1e-12)


@needs_numba
@pytest.mark.parametrize(
    ("name", "reason"), [("InLists", "trajectory is a list"), ("InDicts", "model is a dict")]
)
def test_auto_says_in_one_line_why_it_falls_back(name, reason):
    with pytest.warns(
        RlkatasWarning, match=rf"^.*self\.{reason}.*natural_agents.py, line \d+\)\.$"
    ):
        assert train("hanoi", NATURAL[name], episodes=2).engine == "python"


def computing(formula):
    """An agent that works the formula out, from the number of the episode, at each start."""

    class Computing(Agent):
        compilable = True

        def __init__(self, task, rng):
            self.found, self.small, self.n_states = (
                np.zeros(70),
                np.ones(3, np.int32),
                task.n_states,
            )

        def start_episode(self, episode):
            self.found[episode] = formula(episode, self.small)

        def act(self, state):
            return 1

        def policy(self):
            return np.zeros(self.n_states, int)

    return Computing


def found_by(agent, engine):
    try:
        return train("hanoi", agent, {"disks": 1}, episodes=70, engine=engine).agent.found.tobytes()
    except RlkatasError as error:
        return str(error)


@needs_numba
def test_compiled_arithmetic_is_pythons():
    def formula(n, _):
        powers = 0.9995**n + (n + 1) ** -1 + n**2 + 2.0**-n + (n - 35) // 4 + (n - 35) % 3
        return powers + max(1.0, math.nan) + min(n, 3.5, 9) + round(n / 2) + ~n

    assert found_by(computing(formula), "compiled") == found_by(computing(formula), "python")


def shifted_sum(n, _): x = np.ones(6); x[1:] += x[:-1]; return x[-1]  # fmt: skip  # noqa: E702


DIFFERENT = {
    "negative power": lambda n, _: 2 ** (5 - n),
    "large power": lambda n, _: 3**n,
    "product": lambda n, _: n * 2**60,
    "shift": lambda n, _: 1 << n,
    "int": lambda n, _: int(10.0**n),
    "int32": lambda n, small: small[0] * 2**29 * 1 + small[0] * (n * 2**25),
    "invert": lambda n, _: ~(n > 3),
    "sum of bools": lambda n, small: (small[0] > 0) + (small[1] > 0),
    "log": lambda n, _: math.log(5 - n),
    "numpy's division": lambda n, small: 1.0 / (small[0] - 1),
    "overlap": shifted_sum,
    "round": lambda n, _: round(2.675 + n, 2),
    "argsort": lambda n, small: np.argsort(small)[0],
    "global generator": lambda n, _: random.random() > 2,
}


@needs_numba
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("case", DIFFERENT)
def test_what_would_differ_is_refused_with_its_line_and_auto_gives_pythons_answer(case):
    agent, line = computing(DIFFERENT[case]), DIFFERENT[case].__code__.co_firstlineno
    assert re.search(
        rf"compiled: .*\(test_faithfulness.py, line {line}\)", found_by(agent, "compiled")
    )
    assert found_by(agent, "auto") == found_by(agent, "python")


@needs_numba
@pytest.mark.parametrize("index", [lambda n, small: small[n], lambda n, small: small[-n]])
def test_a_wild_index_is_an_index_error_with_its_line(index):
    where = f"(test_faithfulness.py, line {index.__code__.co_firstlineno})"
    for engine in ("auto", "python"):
        message = found_by(computing(index), engine)
        assert "raised IndexError" in message and message.endswith(where)


@pytest.mark.slow
@needs_numba
def test_rounding_is_a_note_in_check_and_such_an_agent_never_changes_engine():
    class Summing(QLearning):
        compilable, total = True, 0.0

        def end_episode(self):
            self.total = (1 / np.arange(1, 3000)).sum()  # numpy adds in pairs

    report = rlkatas.check(Summing)
    assert report.passed and "rounds differently" in report.notes[0]
    assert train("hanoi", Summing, episodes=1).engine == "compiled"


def is_proven(agent):
    made = seeded_agent(recipe("agent", agent), rlkatas.build_table("frozen-lake"), 0).agent
    return is_scalar_code(Program(loop.run_steps, made), loop.CALLS)


@pytest.mark.parametrize("agent", AGENTS)
def test_each_built_in_is_scalar_code_and_gives_the_same_bits_on_lists(agent):
    table, runs = rlkatas.build_table("hanoi", NOISY), []
    for mode in ("python", "plain"):
        seeded = seeded_agent(recipe("agent", agent), table, 0)
        runs.append(Run(table, seeded.agent, agent, seeded.env_rng, mode))
        runs[-1].advance(steps=3000)
    assert is_proven(agent) and np.array_equal(runs[0].history.returns, runs[1].history.returns)
    assert np.array_equal(*(getattr(run.agent, "q", run.agent.policy()) for run in runs))


def test_numpys_idioms_go_on_working_in_a_subclass_of_a_built_in():
    class Mine(QLearning):
        def learn(self, state, action, reward, next_state, terminated):
            future = 0.0 if terminated else self.q[next_state].max()
            self.q[state, action] += 1.0 * (reward + self.gamma * future - self.q[state, action])

    assert not is_proven(Mine)
    assert same_run(train("taxi", Mine, episodes=300), train("taxi", "q-learning", episodes=300))
