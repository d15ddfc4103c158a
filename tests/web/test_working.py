"""A step's working is the code that ran, with true numbers."""

import textwrap

import pytest

from support import AGENTS

UPDATE = "def update(q, state, action, reward, next_state, terminated, alpha, gamma):\n"


def worked(lab, body, before=""):
    source = before + UPDATE + textwrap.indent(textwrap.dedent(body).strip(), "    ")
    files = {"q-learning/kata.py": source}
    params = {"alpha": "0.5", "gamma": "0.9", "initial_q": "2", "ties": "first", "epsilon": "0"}
    frame = lab("hanoi", "kata:q-learning", files, agent_params=params)[0].step()
    return [(line["numbers"], line["result"]) for line in frame["step"]["lines"]], frame


def test_a_built_in_update_is_worked_out(lab):
    params = {"alpha": "0.5", "initial_q": "0", "ties": "first", "epsilon": "0"}
    step = lab("hanoi", agent_params=params)[0].step()["step"]
    assert [(line["numbers"], line["result"]) for line in step["lines"]] == [
        ("max([0, 0, 0, 0, 0, 0])", "future = 0"),
        ("(-1) + 1 * 0 - 0", "td_error = -1"),
        ("0 + 0.5 * (-1)", "self.q[0][0] = -0.5"),
    ]
    assert step["changes"] == ["Q(0, 0>1) went from 0 to -0.5."]


def test_a_wrong_update_is_worked_out_as_it_is(lab):
    body = """
        old = q[state, action]
        q[state, action] = (
            old + alpha * (reward - gamma * best(q, next_state))
        )
    """
    lines, _ = worked(lab, body, "def best(q, state):\n    return max(q[state])\n")
    assert lines == [
        ("", "old = 2"),
        ("2 + 0.5 * ((-1) - 0.9 * 2)", "q[0, 0] = 0.6"),
        ("max([2, 2, 2, 2, 2, 2])", "gives 2"),
    ]


def test_watching_calls_nothing_twice(lab):
    before = "import collections\nseen = collections.defaultdict(int)\n"
    body = "x = seen[7] if terminated or len(seen) else print('once')\nprint(len(seen))"
    assert worked(lab, body, before)[1]["output"] == "once\n0"


def test_a_long_loop_is_cut_short(lab):
    lines, frame = worked(lab, "for n in range(500):\n    q[state, action] += 1")
    assert len(lines) == 24 and frame["step"]["is_cut"]
    assert frame["step"]["changes"] == ["Q(0, 0>1) went from 2 to 502."]


@pytest.mark.parametrize("agent", AGENTS)
def test_each_shown_sum_gives_its_shown_result(lab, agent):
    opened, _ = lab("gridworld", agent, episodes="50")
    frames = [opened.step()]
    while frames[-1]["episodes"] == 0:
        frames.append(opened.finish_episode())
    assert frames[-1]["step"]["terminated"]
    frames.append(opened.step())
    for line in (line for frame in frames for line in frame["step"]["lines"]):
        if line["numbers"] and " = " in line["result"]:
            try:
                found = eval(line["numbers"], {})
            except NameError:  # it holds a call or an array that has no short form
                continue
            shown = eval(line["result"].rpartition(" = ")[2])
            assert found == pytest.approx(shown, rel=1e-3, abs=1e-3), line


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("x = max(v + 9 for v in (1, 0))", ("", "x = 10")),
        ("x = max(range(3), key=lambda a: -a * 7 + 9)", ("", "x = 0")),
        ("x = (alpha := 3) + alpha", ("", "x = 6")),
        ("x = 5; x += 1", ("", "")),
    ],
)
def test_no_number_is_guessed(lab, line, shown):
    assert worked(lab, line)[0] == [shown]


def test_a_statement_that_raises_has_no_result(lab):
    lines, _ = worked(lab, "x = 5\ntry:\n    x = 1 / 0\nexcept ZeroDivisionError:\n    pass")
    assert [result for _, result in lines] == ["x = 5", ""]


def test_the_reward_shown_is_the_noisy_one_that_was_learned_from(lab):
    frame = lab("bandit", agent_params={"alpha": "1", "initial_q": "0"})[0].step()
    learned = sum(frame["learned"]["action_values"])
    assert float(frame["step"]["reward"]) == pytest.approx(learned, abs=1e-3)


@pytest.mark.parametrize("agent", ["td", "actor-critic"])
def test_an_agent_without_action_values_has_its_state_values_watched(lab, agent):
    [change] = lab("gridworld", agent)[0].step()["step"]["changes"]
    assert change.startswith("V((2, 0)) went from 0 to -0.0")
