import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from rlkatas_dojo import Code, Pitfall, show, task
from rlkatas_dojo.katas.reinforce import solution
from rlkatas_dojo.katas.worked import Case, Function, discounted_sum, numbers

OVERFLOWS = Pitfall(
    "softmax-overflows",
    "Your softmax fails far from 0, where `exp` gives infinity or 0. Subtract the row's highest "
    "first.",
    " - preferences.max()",
    "",
)
BACKWARDS = Pitfall(
    "returns-in-reverse",
    "Your returns are right, but last to first. Turn them round.",
    "returns[::-1]",
    "returns",
)
UNDISCOUNTED = Pitfall(
    "returns-not-discounted",
    "You add up the rewards without gamma. Each counts gamma times as much as the one before.",
    "gamma * total",
    "total",
)
ONE_ENTRY = Pitfall(
    "gradient-for-one-action",
    "Your gradient is 0 for the actions not taken. Each of them gets minus its probability.",
    "gradient = -softmax(preferences)",
    "gradient = -softmax(preferences) * (np.arange(len(preferences)) == action)",
)
DOWNHILL = Pitfall(
    "gradient-with-the-wrong-sign",
    "Your gradient points the other way, and would make a good action less likely.",
    "return gradient",
    "return -gradient",
)
NO_GAMMA_T = Pitfall(
    "leaves-out-gamma-to-the-t",
    "You give every step the same weight. Step t's change is also multiplied by gamma**t.",
    " * gamma**t",
    "",
)
NO_BASELINE = Pitfall(
    "ignores-the-baseline",
    "You weigh each step by its return alone. Subtract the baseline of its state first.",
    " - baseline[state]",
    "",
)
WHOLE_RETURN = Pitfall(
    "one-return-for-every-step",
    "You credit every step with the whole episode's return. Use the return from that step on.",
    "returns[t]",
    "returns[0]",
)
MOVING = Pitfall(
    "gradient-from-the-changed-policy",
    "When a state comes up again, you take its gradient from a row that you have already changed. "
    "Take them all from `theta` as it was before the call.",
    "theta.copy()",
    "theta",
)

GAMMAS = (0.9, 0.7, 0.85, 1.0, 0.35, 0.0)
EPISODES, ALPHA = 800, 0.001


def check(code: Code) -> None:
    rng = np.random.default_rng(25)
    rows = [(numbers(rng, width) / 4).round(2) for width in (3, 2, 5, 4)]
    rows += [
        (rows[0] + 1234).round(2),
        (rows[2] - 987).round(2),
        np.array([-1903.1, 1871.4, 1870.2]),
    ]
    with task(1):
        function = Function(solution.softmax, OVERFLOWS)
        for row in rows:
            weights = np.exp(row - row.max())
            working = (
                f"Less the highest, their exps are {show(weights)}, which sum to {weights.sum():g}."
            )
            function.check(code, (row,), working)
    with task(2):
        function = Function(solution.returns_to_go, BACKWARDS, UNDISCOUNTED)
        for case, workings in _returns(rng):
            function.check(code, case, workings)
    with task(3):
        function = Function(solution.log_gradient, ONE_ENTRY, DOWNHILL)
        for row, action in zip(rows, (1, 0, 4, 2, 0, 3, 0), strict=True):
            chances = show(solution.softmax(row))
            working = (
                f"It is 1 at action {action} and 0 elsewhere, less the probabilities {chances}."
            )
            function.check(code, (row, action), working)
    with task(4):
        function = Function(solution.reinforce, NO_GAMMA_T, NO_BASELINE, WHOLE_RETURN, MOVING)
        for case, working in _episodes(rng):
            function.check(code, case, working)


def _returns(rng: np.random.Generator) -> Iterator[tuple[Case, list[str]]]:
    for length, gamma in zip((3, 1, 5, 4, 7, 3), GAMMAS, strict=True):
        rewards = numbers(rng, length).tolist()
        if length > 3:
            rewards[length // 4] = rewards[-1 - length % 2] = 0.0
        workings = [f"It is {discounted_sum(rewards[t:], gamma)}." for t in range(length)]
        yield (rewards, gamma), workings


def _episodes(rng: np.random.Generator) -> Iterator[tuple[Case, str]]:
    walks = (
        ([1], [2]),
        ([2, 0], [0, 1]),
        ([0, 2, 1], [1, 1, 0]),
        ([1, 0, 1], [0, 2, 1]),
        ([2, 2, 0, 2, 1, 0], [1, 1, 0, 3, 2, 0]),
        ([0, 1], [3, 2]),
    )
    for (states, actions), gamma, alpha in zip(walks, GAMMAS, cycle((0.3, 0.65, 0.15))):
        theta, baseline = (numbers(rng, 3, 4) / 4).round(2), numbers(rng, 3)
        rewards = numbers(rng, len(states)).tolist()
        if len(states) > 3:
            rewards[2] = rewards[-1] = 0.0
        returns = solution.returns_to_go(rewards, gamma)
        lines = [
            f"  step {t} adds to row {state}: {alpha:g} x {gamma:g}**{t} x "
            f"({returns[t]:g} - {baseline[state]:g})"
            f" x {show(solution.log_gradient(theta[state], actions[t]).round(4))}"
            for t, state in enumerate(states)
        ]
        yield (theta, states, actions, rewards, baseline, alpha, gamma), "\n".join(lines)


def pay_off(code: Code) -> list[str]:
    rng = np.random.default_rng(0)
    theta, baseline = np.log([[0.1, 0.9]]), np.zeros(1)  # one state, since all cells look alike
    lines = [
        "Your code in the dark corridor:",
        "  episodes  goes right  exact value of that policy",
    ]
    for episode in range(EPISODES + 1):
        right = float(code.softmax(theta[0])[1])
        if episode in (0, 25, 50, 100, 200, 400, EPISODES):
            lines.append(f"  {episode:>8}  {right:>10.0%}  {_value(right):>8.2f}")
        actions: list[int] = []
        cell = 0
        while cell < 3 and len(actions) < 500:
            actions.append(action := int(rng.random() < right))
            cell = max(0, cell + (1 if action != (cell == 1) else -1))
        steps = len(actions)
        code.reinforce(theta, [0] * steps, actions, [-1.0] * steps, baseline, ALPHA, 1.0)
        baseline += 0.1 * (-(steps + 1) / 2 - baseline)  # towards the episode's mean return
    best = 2 - math.sqrt(2)
    return [
        *lines,
        f"The best coin goes right {best:.0%} of the time, and is worth {_value(best):.2f}.",
    ]


def _value(right: float) -> float:
    """The value of the start, from solving the three cells' Bellman equations."""
    return -2 * (2 - right) / (right * (1 - right))
