from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from rlkatas import Floats, Simulator
from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.dyna import solution
from rlkatas_dojo.katas.worked import Effects, Function, numbers
from rlkatas_envs.gridworld import Gridworld

Step = tuple[int, int, float, int, bool]  # state, action, reward, next_state, terminated
Rates = tuple[float, float]  # alpha, gamma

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
        function = Function(solution.update, BOOTSTRAPS, SAME_ACTION)
        for q, step, rates in cases:
            function.check(code, (q, *step, *rates), _working(1, q, step, rates))
    with task(2):
        function = Function(solution.remember, KEEPS_OLD, OUT_OF_ORDER)
        known = {(1, 0): (2.41, 2, False), (0, 1): (-0.73, 1, False), (2, 2): (0.6, 1, True)}
        for model, (_, step, _) in product(({}, known), cases):
            function.check(code, (model, *step))
    with task(3):
        function = Function(solution.plan, NEVER_ENDS)
        for steps, (q, step, rates) in product((1, 0, 3, 8), cases):
            function.check(code, (q, _model(step), steps, *rates), _working(steps, q, step, rates))
        _check_draws(code, cases[0][0])
    with task(4):
        function = Function(solution.dyna_step, ONLY_PLANS, RESTS)
        for steps, (q, step, rates) in product((2, 0, 5), cases):
            working = _working(steps + 1, q, step, rates)
            for model in (_model(_paying(7.77, step)), {}):
                function.check(code, (q, model, *step, steps, *rates), working)
        _check_order(code, *cases[0])


def _cases(rng: np.random.Generator) -> Iterator[tuple[Floats, Step, Rates]]:
    for number, (state, action, next_state, terminated, alpha, gamma) in enumerate(STEPS):
        q, reward = numbers(rng, 3, 3), numbers(rng).item()
        q[next_state] = np.roll(np.sort(q[next_state]), number + 1)  # the best action varies
        q = (q - 10 * (number == 2)).round(2)
        yield q, (state, action, reward, next_state, terminated), (alpha, gamma)


def _model(step: Step) -> solution.Model:
    return {step[:2]: step[2:]}


def _paying(reward: float, step: Step) -> Step:
    return (*step[:2], reward, *step[3:])


def _working(times: int, q: Floats, step: Step, rates: Rates) -> str:
    (state, action, reward, next_state, terminated), (alpha, gamma) = step, rates
    q, lines = q.copy(), []
    for number in range(1, times + 1):
        old, future = q[state, action], 0 if terminated else q[next_state].max()
        solution.update(q, *step, *rates)
        lines.append(
            f"  update {number}: {old:g} + {alpha:g} x ({reward:g} + {gamma:g} x "
            f"{future:g} - {old:g})"
        )
    return "\n".join(lines)


def _replayed(
    q: Floats, model: solution.Model, pairs: Sequence[tuple[int, int]], rates: Rates
) -> Effects:
    q = q.copy()
    for state, action in pairs:
        solution.update(q, state, action, *model[state, action], *rates)
    return {"q": q, "model": model}


def _check_draws(code: Code, q: Floats) -> None:
    # Each state has two actions, so that drawing a state first gives the same chances.
    model = {
        (2, 1): (11.3, 0, False),
        (0, 0): (12.7, 2, False),
        (0, 2): (-3.1, 1, True),
        (2, 0): (0.0, 1, False),
    }
    rates = (0.85, 0.9)
    possible = {
        f"{first} and then {second}": _replayed(q, model, (first, second), rates)
        for first, second in product(model, repeat=2)
    }
    working = "Each planning step draws any of the four memories. Orders that agree share a row."
    function = Function(solution.plan, DRAWS_ONCE, MISSES_LAST)
    function.check_chances(code, (q, model, 2, *rates), possible, working)


def _check_order(code: Code, q: Floats, step: Step, rates: Rates) -> None:
    # The old memory leads to the real step's state, so it must see the real update.
    step = _paying(61.3, step)
    old, real = {(2, 1): (1.9, step[0], False)}, step[:2]
    model = old | _model(step)
    possible = {
        f"the real step, and then the memory {pair}": _replayed(q, model, (real, pair), rates)
        for pair in model
    }
    working = "The planning step draws the old memory or the new one."
    Function(solution.dyna_step).check_chances(code, (q, old, *step, 1, *rates), possible, working)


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
