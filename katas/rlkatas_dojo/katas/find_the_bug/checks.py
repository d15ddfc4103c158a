from contextlib import suppress
from typing import Any

import numpy as np

import rlkatas
from rlkatas import Environment, Floats, Outcome
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, show, task, whole
from rlkatas_dojo.katas.find_the_bug import stub
from rlkatas_dojo.katas.find_the_bug.watching import Replay, Town, Watched
from rlkatas_dojo.katas.worked import numbers
from rlkatas_envs.frozen_lake import FrozenLake

SIGNED = Pitfall(
    "misses-values-that-are-too-low",
    "You find where `q` is furthest above `expected`. An entry can be too low as well.",
    "abs(q - expected)",
    "(q - expected)",
)
# These five are the stub's bugs. Their names and diagnoses give the symptom, and never the mend.
LOST = Pitfall(
    "small-lessons-vanish",
    "Large rewards leave a mark on the table, and small ones leave none.",
    "env.n_actions), 0.0)",
    "env.n_actions), 0)",
)
RECKLESS = Pitfall(
    "knows-better-than-it-acts",
    "The table is right for the steps that it took, but it seldom follows that table.",
    "rng.random() >= epsilon",
    "rng.random() < epsilon",
)
RUT = Pitfall(
    "stuck-in-a-rut",
    "The table is right for the steps that it took, but in a new place it nearly always does the "
    "same thing.",
    "rng.choice(np.flatnonzero(row == row.max()))",
    "np.argmax(row)",
)
INFLATED = Pitfall(
    "counts-reward-that-never-comes",
    "Its values include reward that no episode could collect.",
    "0.0 if terminated else q[there]",
    "q[there]",
)
SHORT = Pitfall(
    "values-depend-on-the-step-limit",
    "Its values leave out reward that was still to come, and more so when episodes are short.",
    "(1 - terminated)",
    "(1 - done)",
)

# Each run's states, the share of moves that pay, the most pay, episodes, alpha, gamma and epsilon.
# The first is full of ties, and the second explores a lot and has values below 0.
RUNS = ((23, 0.3, 3.0, 70, 0.35, 0.9, 0.05), (7, 1.0, 0.8, 260, 0.15, 0.8, 0.45))


def check(code: Code) -> None:
    with task(1):
        _check_tool(code)
    with task(2):
        _check_learner(code, "lake_walker")
    with task(3):
        _check_learner(code, "trail_finder")
    with task(4):
        _check_learner(code, "maze_runner")
    with task(5):
        _check_learner(code, "courier")
    with task(6):
        _check_learner(code, "patroller")


def _check_tool(code: Code) -> None:
    rng = np.random.default_rng(26)
    cases = (
        ((2, 3), (1, 2), 4.3),
        ((3, 2), (2, 0), -3.7),
        ((2, 4), (0, 3), -2.9),
        ((4, 3), (1, 1), 2.6),
        ((3, 3), (0, 0), 2.2),
    )
    for shape, entry, gap in cases:
        expected = numbers(rng, *shape)
        q = (expected + numbers(rng, *shape) / 5).round(2)
        q[entry] = round(expected[entry] + gap, 2)
        what = "What worst_entry() returns"
        found = items(code.worst_entry(q.copy(), expected.copy()), what, 2)
        expect(
            f"  worst_entry(np.array({q.tolist()}),\n              np.array({expected.tolist()}))",
            tuple(whole(part, f"{what}, in each place,") for part in found),
            entry,
            f"where {q[entry]:g} is {abs(gap):g} from {expected[entry]:g}",
            {SIGNED: divmod(int((q - expected).argmax()), shape[1])},
        )


def _check_learner(code: Code, name: str) -> None:
    for n_states, paying, most, episodes, alpha, gamma, epsilon in RUNS:
        env = Watched(Town(n_states, paying, most))
        result = getattr(code, name)(env, episodes, alpha, gamma, epsilon, np.random.default_rng(1))
        run = (
            f"{name}() had {episodes} episodes in a town of {n_states} states, with "
            f"alpha {alpha}, gamma {gamma} and epsilon {epsilon}."
        )
        ends = [step.terminated or step.truncated for _, _, step in env.moves]
        if sum(ends) != episodes:
            raise Wrong(f"{run}\n\nIt played {sum(ends)} to their end.")
        starts = {
            move[0] for move, is_first in zip(env.moves, [True, *ends], strict=False) if is_first
        }
        if len(starts) < 3:
            raise Wrong(
                f"{run}\n\nAny state can be a start, but it began only in {sorted(starts)}."
            )
        q, replay = _table(result, name, env), Replay(env, alpha, gamma)
        if not replay.gave(q):
            slips = {
                LOST: Replay(env, alpha, gamma, keep=int),
                INFLATED: Replay(env, alpha, gamma, lambda _: True),
                SHORT: Replay(env, alpha, gamma, lambda s: not (s.terminated or s.truncated)),
            }
            state, action = divmod(int(abs(q - replay.q).argmax()), env.n_actions)
            raise Wrong(
                f"{run} Its table is furthest out at\n\nq[{state}, {action}]\n"
                f"  expected {show(replay.q[state, action])}   from the very steps that it took\n"
                f"  found    {show(q[state, action])}",
                next((slip for slip, its in slips.items() if its.gave(q)), None),
            )
        if oddity := replay.odd_choices(epsilon):
            habits = {RECKLESS: (1 - epsilon, False), RUT: (epsilon, True)}
            fitting = (habit for habit, how in habits.items() if not replay.odd_choices(*how))
            raise Wrong(f"{run}\n\n{oddity}", next(fitting, None))


def _table(result: Any, name: str, env: Watched) -> Floats:
    shape = (env.n_states, env.n_actions)
    with suppress(TypeError, ValueError):
        if (q := np.array(result, float)).shape == shape:
            return q
    raise Wrong(f"{name}() must return its table, of shape {shape}, not {show(result)}.")


class Round(Environment):
    """Wait, or move on round three stops. Getting back to the first pays 1, and may end it."""

    actions = ("wait", "on")
    n_states = 3

    def __init__(self, ends: bool, max_steps: int) -> None:
        self.ends, self.max_steps = ends, max_steps

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, 0)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        is_back = state + action == 3
        return [Outcome(1.0, (state + action) % 3, float(is_back), is_back and self.ends)]


def pay_off(code: Code) -> list[str]:
    lake = FrozenLake(slippery=False)
    worlds = {
        "lake_walker": lake,
        "trail_finder": lake,
        "maze_runner": lake,
        "courier": Round(True, 20),
        "patroller": Round(False, 4),
    }
    lines = [
        "Each learner over 400 episodes, as you got it and as you left it:",
        "                  value of the start     reward per episode",
        "                before   after   exact      before   after",
    ]
    for name, world in worlds.items():
        values, rewards = [], []
        for version in (stub, code):
            env = Watched(world)
            q = getattr(version, name)(env, 400, 0.3, 0.9, 0.1, np.random.default_rng(0))
            values.append(max(q[0]))
            rewards.append(sum(step.reward for _, _, step in env.moves) / 400)
        values.append(rlkatas.solve(world, gamma=0.9).values[0])
        cells = ["".join(f"{x:>8.2f}" for x in group) for group in (values, rewards)]
        lines.append(f"  {name:<12}{'    '.join(cells)}")
    return lines
