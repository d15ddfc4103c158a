from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from rlkatas import Simulator
from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.calls import Call, Effects, Marker, numbers
from rlkatas_envs.gridworld import Gridworld

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add a next value although the step terminated. That step's target is its reward.",
    "0.0 if terminated else ",
    "",
)
SAME_ACTION = Pitfall(
    "next-value-from-the-same-action",
    "You take the next state's value for the action just taken. Take the highest of its row.",
    "q[next_state].max()",
    "q[next_state, action]",
)
KEEPS_OLD = Pitfall(
    "keeps-the-first-memory",
    "You keep an old memory when a new one comes. The latest must replace it.",
    "model[state, action] = (reward, next_state, terminated)",
    "model.setdefault((state, action), (reward, next_state, terminated))",
)
OUT_OF_ORDER = Pitfall(
    "memory-out-of-order",
    "You store the next state before the reward. The order is (reward, next_state, terminated).",
    "= (reward, next_state,",
    "= (next_state, reward,",
)
NEVER_ENDS = Pitfall(
    "plans-past-the-end",
    "In planning, you add a next value for a step that terminated. Use the remembered "
    "`terminated`.",
    "terminated = model[state, action]",
    "terminated = *model[state, action][:2], False",
)
DRAWS_ONCE = Pitfall(
    "draws-once",
    "You replay one memory for all of the planning steps. Draw afresh for each.",
    "    for _ in range(steps):\n        state, action = pairs[rng.integers(len(pairs))]",
    "    state, action = pairs[rng.integers(len(pairs))]\n    for _ in range(steps):",
)
MISSES_LAST = Pitfall(
    "never-draws-the-last-memory",
    "The last memory never comes up. `rng.integers(n)` already stops at n - 1.",
    "integers(len(pairs))",
    "integers(max(1, len(pairs) - 1))",
)
ONLY_PLANS = Pitfall(
    "no-update-from-the-real-step",
    "You make one update too few. The real step gets its own, before the planning steps.",
    "update(q, state, action, reward, next_state, terminated, alpha, gamma)\n    remember",
    "remember",
)
RESTS = Pitfall(
    "no-planning-at-the-end",
    "You do not plan after a step that terminated, which is when there is most to pass on.",
    "    plan(q, model, steps,",
    "    plan(q, model, 0 if terminated else steps,",
)

MARKER = Marker(__file__)
# Each step's state, action, next state, ending, alpha and gamma. The fourth stays where it is.
STEPS = (
    (1, 2, 0, False, 0.3, 0.9),
    (0, 1, 2, True, 0.45, 0.8),
    (2, 0, 1, False, 0.15, 1.0),
    (1, 0, 1, False, 0.35, 0.6),
    (2, 2, 0, False, 0.2, 0.75),
    (2, 1, 1, True, 1.0, 0.95),
    (0, 0, 2, False, 0.6, 0.0),
)
RUNS, EPISODES, EPSILON, ALPHA = 4, 12, 0.1, 0.5


def check(code: Code) -> None:
    cases = list(_cases(np.random.default_rng(23)))
    with task(1):
        calls = [
            Call("update", dict(q=q, **step, **rates), _working(1, q, **step, **rates))
            for q, step, rates in cases
        ]
        MARKER.expect(code, calls, BOOTSTRAPS, SAME_ACTION)
    with task(2):
        models: tuple[dict[Any, Any], ...] = (
            {},
            {(1, 0): (2.41, 2, False), (0, 1): (-0.73, 1, False), (2, 2): (0.6, 1, True)},
        )
        calls = [
            Call("remember", dict(model=model, **step)) for model in models for _, step, _ in cases
        ]
        MARKER.expect(code, calls, KEEPS_OLD, OUT_OF_ORDER)
    with task(3):
        calls = [
            Call(
                "plan",
                dict(q=q, model=_model(step), steps=steps, **rates, rng=None),
                _working(steps, q, **step, **rates),
            )
            for steps in (1, 0, 3, 8)
            for q, step, rates in cases
        ]
        MARKER.expect(code, calls, NEVER_ENDS)
        _check_draws(code, cases[0][0])
    with task(4):
        calls = [
            Call(
                "dyna_step",
                dict(q=q, model=model, **step, steps=steps, **rates, rng=None),
                _working(steps + 1, q, **step, **rates),
            )
            for steps in (2, 0, 5)
            for q, step, rates in cases
            for model in (_model(step | {"reward": 7.77}), {})
        ]
        MARKER.expect(code, calls, ONLY_PLANS, RESTS)
        _check_order(code, *cases[0])


def _cases(rng: np.random.Generator) -> Iterator[tuple[Any, dict[str, Any], dict[str, Any]]]:
    for number, (state, action, next_state, terminated, alpha, gamma) in enumerate(STEPS):
        q, reward = numbers(rng, 3, 3), numbers(rng).item()
        q[next_state] = np.roll(np.sort(q[next_state]), number + 1)  # the best action varies
        q = (q - 10 * (number == 2)).round(2)
        step = {
            "state": state,
            "action": action,
            "reward": reward,
            "next_state": next_state,
            "terminated": terminated,
        }
        yield q, step, {"alpha": alpha, "gamma": gamma}


def _model(step: dict[str, Any]) -> dict[Any, Any]:
    state, action, *outcome = step.values()
    return {(state, action): tuple(outcome)}


def _working(
    times: int,
    q: Any,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    alpha: float,
    gamma: float,
) -> str:
    q, lines = q.copy(), []
    for number in range(1, times + 1):
        old, future = q[state, action], 0 if terminated else q[next_state].max()
        q[state, action] += alpha * (reward + gamma * future - old)
        lines.append(
            f"  update {number}: {old:g} + {alpha:g} x ({reward:g} + {gamma:g} x "
            f"{future:g} - {old:g})"
        )
    return "\n".join(lines)


def _replayed(q: Any, model: dict[Any, Any], pairs: Any, rates: dict[str, float]) -> Effects:
    q = q.copy()
    for pair in pairs:
        MARKER.solution.update(q, *pair, *model[pair], **rates)
    return {"q": q, "model": np.array(sorted((*pair, *model[pair]) for pair in model), float)}


def _check_draws(code: Code, q: Any) -> None:
    # Each state has two actions, so that drawing a state first gives the same chances.
    model = {
        (2, 1): (11.3, 0, False),
        (0, 0): (12.7, 2, False),
        (0, 2): (-3.1, 1, True),
        (2, 0): (0.0, 1, False),
    }
    rates = {"alpha": 0.85, "gamma": 0.9}
    possible = {
        f"{first} and then {second}": _replayed(q, model, (first, second), rates)
        for first, second in product(model, repeat=2)
    }
    working = "Each planning step draws any of the four memories. Orders that agree share a row."
    call = Call("plan", dict(q=q, model=model, steps=2, **rates, rng=None), working)
    MARKER.expect_any(code, call, possible, DRAWS_ONCE, MISSES_LAST)


def _check_order(code: Code, q: Any, step: dict[str, Any], rates: dict[str, float]) -> None:
    # The old memory leads to the real step's state, so it must see the real update.
    step = step | {"reward": 61.3}
    old, real = {(2, 1): (1.9, step["state"], False)}, (step["state"], step["action"])
    model = old | _model(step)
    possible = {
        f"the real step, and then the memory {pair}": _replayed(q, model, (real, pair), rates)
        for pair in model
    }
    arguments = dict(q=q, model=old, **step, steps=1, **rates, rng=None)
    call = Call("dyna_step", arguments, "The planning step draws the old memory or the new one.")
    MARKER.expect_any(code, call, possible)


def pay_off(code: Code) -> list[str]:
    shown = (2, 3, 4, 6, 9, EPISODES)
    lines = [
        f"Your code in the maze. Real steps from S to G, as the mean of {RUNS} runs:",
        f"  episode          {''.join(f'{episode:>6}' for episode in shown)}",
    ]
    for steps in (0, 5, 30):
        lengths = np.mean([_run(code, steps, seed) for seed in range(RUNS)], axis=0)
        lines.append(
            f"  {steps:>2} planning steps{''.join(f'{lengths[e - 1]:>6.0f}' for e in shown)}"
        )
    return [*lines, "The shortest way takes 14 steps. One move in ten is random, which adds a few."]


def _run(code: Code, steps: int, seed: int) -> list[int]:
    """The length of each episode."""
    maze = Gridworld("dyna-maze")
    env = Simulator(maze)
    number: dict[Any, int] = {cell: place for place, cell in enumerate(maze.floor)}
    moves, memories = map(np.random.default_rng, ([seed, 0], [seed, 1]))
    q, lengths = np.zeros((len(number), env.n_actions)), []
    model: dict[Any, Any] = {}
    for _ in range(EPISODES):
        env.reset()
        while not env.over:
            state = number[env.state]
            row = q[state]
            choices = np.flatnonzero((row == row.max()) | (moves.random() < EPSILON))
            action = int(choices[moves.integers(len(choices))])
            reached, reward, terminated, _ = env.step(action)
            step = state, action, reward, number[reached], terminated
            code.dyna_step(q, model, *step, steps, ALPHA, maze.gamma, memories)
        lengths.append(env.steps)
    return lengths
