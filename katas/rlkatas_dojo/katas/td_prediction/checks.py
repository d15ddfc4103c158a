import random
from collections.abc import Callable

import numpy as np

import rlkatas
from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.small_mdps import as_lists, numbers, play
from rlkatas_dojo.katas.td_prediction import solution
from rlkatas_dojo.katas.worked import Case, Function, discounted_sum

Episode = list[tuple[int, float, int, bool]]

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value although the step terminated. Its target is just the reward.",
    "0.0 if terminated else ",
    "",
)
TARGET_ONLY = Pitfall(
    "target-for-error",
    "You give the target. The TD error is the target less values[state].",
    "return target - values[state]",
    "return target",
)
WRONG_SIGN = Pitfall(
    "error-with-the-wrong-sign",
    "You subtract the target from the guess. It is the target less the guess, so that a pleasant "
    "surprise is positive.",
    "return target - values[state]",
    "return values[state] - target",
)
NO_DISCOUNT = Pitfall(
    "no-discount",
    "The next state's value counts in full. Multiply it by gamma.",
    "gamma * values[next_state]",
    "values[next_state]",
)
TD_LOOP = "    for state, reward, next_state, terminated in episode:\n"
STALE = Pitfall(
    "learns-from-old-values",
    "Every error comes from the values as they were before the episode. TD learns as it goes: each "
    "step must see the updates before it.",
    f"{TD_LOOP}        values[state] += alpha * td_error(values,",
    f"    old = list(values)\n{TD_LOOP}        values[state] += alpha * td_error(old,",
)
TD_BACKWARDS = Pitfall(
    "steps-in-reverse-order",
    "You learn from the last step first. TD(0) takes the steps in the order that they happened.",
    "terminated in episode:",
    "terminated in reversed(episode):",
)
LIMIT_AS_END = Pitfall(
    "step-limit-as-termination",
    "You treat the last step as terminated, although this episode was only cut short. Drop the "
    "future only when the step's own `terminated` is true.",
    "terminated in episode:",
    "terminated in [*episode[:-1], (*episode[-1][:3], True)]:",
)
MC_BACKWARDS = Pitfall(
    "updates-in-reverse-order",
    "The returns are right, but you update from the last step to the first. For a state that comes "
    "up twice, the order matters. Work out the returns, and then update from the first step on.",
    "reversed(targets)",
    "targets",
)
FIRST_ONLY = Pitfall(
    "first-visits-only",
    "You update each state for its first visit alone. Here every step gets an update.",
    "reversed(targets)",
    "dict(targets).items()",
)
WHOLE_RETURN = Pitfall(
    "one-return-for-all-steps",
    "Every state moves toward the return of the whole episode. Each step has its own return, which "
    "leaves out the rewards before it.",
    "(target - values[state])",
    "(later - values[state])",
)


def check(code: Code) -> None:
    case: Case
    rng = random.Random(19)

    def walk(path: str, ends: bool, alpha: float, gamma: float) -> Case:
        states, last = [int(state) for state in path], len(path) - 2
        rewards = [0.0 if t == 2 else reward for t, reward in enumerate(numbers(rng, last + 1))]
        episode = [(states[t], r, states[t + 1], ends and t == last) for t, r in enumerate(rewards)]
        return numbers(rng, max(states) + 1), episode, alpha, gamma

    with task(1):
        pitfalls = [BOOTSTRAPS, TARGET_ONLY, WRONG_SIGN, NO_DISCOUNT]
        function = Function(solution.td_error, *pitfalls, within=1e-9)
        for case in [
            ([1.3, -0.4, 2.2], 2, 0.7, 0, False, 0.9),
            ([1.3, -0.4, 2.2], 0, -3.1, 2, True, 0.8),
            ([-5.6, 4.1], 1, 0.0, 1, False, 0.35),
            ([0.6, -2.9, 0.0, 7.4], 3, 1.2, 1, False, 1.0),
            ([0.6, -2.9], 1, 0.0, 0, True, 1.0),
            ([0.6, -2.9], 0, 1.4, 1, False, 0.0),
        ]:
            function.check(code, case, _error(*case))
    whole = [walk("01021", True, 0.3, 0.9), walk("2113210", True, 0.65, 0.6)]
    whole += [
        walk("10", True, 0.1, 0.8),
        walk("201", True, 0.25, 0.7),
        walk("0120", True, 1.0, 1.0),
        walk("101", True, 0.4, 0.0),
    ]
    with task(2):
        cut = [walk("0121", False, 0.3, 0.9), walk("10", False, 0.85, 0.45)]
        pitfalls = [STALE, TD_BACKWARDS, LIMIT_AS_END]
        function = Function(solution.td_episode, *pitfalls, within=1e-9)
        for case in whole + cut:
            function.check(code, case, _updates(_td_target, *case))
    with task(3):
        pitfalls = [MC_BACKWARDS, FIRST_ONLY, WHOLE_RETURN]
        function = Function(solution.mc_episode, *pitfalls, within=1e-9)
        for case in whole:
            function.check(code, case, _updates(_mc_target, *case))


def _td_target(values: list[float], steps: Episode) -> list[float]:
    """The terms whose discounted sum is the target of the first of these steps."""
    _, reward, next_state, terminated = steps[0]
    return [reward] if terminated else [reward, values[next_state]]


def _mc_target(values: list[float], steps: Episode) -> list[float]:
    return [reward for _, reward, _, _ in steps]


def _error(
    values: list[float], state: int, reward: float, next_state: int, terminated: bool, gamma: float
) -> str:
    terms = _td_target(values, [(state, reward, next_state, terminated)])
    return f"It is {discounted_sum(terms, gamma)} - {values[state]:g}."


def _updates(
    target: Callable[[list[float], Episode], list[float]],
    values: list[float],
    episode: Episode,
    alpha: float,
    gamma: float,
) -> list[str]:
    """The working of each state's value."""
    values, workings = list(values), ["It comes from these updates:"] * len(values)
    for t, (state, *_) in enumerate(episode):
        old, terms = values[state], target(values, episode[t:])
        values[state] += alpha * (sum(gamma**k * x for k, x in enumerate(terms)) - old)
        workings[state] += (
            f"\n  step {t}: {old:g} + {alpha:g} x ({discounted_sum(terms, gamma)} - {old:g})"
            f" = {values[state]:g}"
        )
    return workings


def pay_off(code: Code) -> list[str]:
    exact, rng = rlkatas.solve("random-walk"), random.Random(0)
    table, start = as_lists(exact.table), int(exact.table.start_state[0])
    stones = [exact.table.number_of(position) for position in range(1, 6)]
    methods = [(code.td_episode, 0.05), (code.mc_episode, 0.05), (code.mc_episode, 0.02)]
    errors = np.zeros((100, 101, len(methods)))  # by run, walks so far, and method
    for run in errors:
        walks = [[(s, *rest) for s, _, *rest in play(table, start, rng)] for _ in run]
        for column, (learn, alpha) in enumerate(methods):
            values, history = [0.5] * len(table), []
            for walk in walks:
                history.append(list(values))
                learn(values, walk, alpha, 1.0)
            run[:, column] = np.sqrt(((history - exact.values)[:, stones] ** 2).mean(axis=1))
    means = errors.mean(axis=0)
    return [
        "The five stones are worth exactly 1/6 to 5/6. Your methods learned from the same walks,",
        "starting at 0.5. This is their root mean square error, averaged over 100 runs.",
        "",
        f"  walks{'TD, alpha 0.05':>18}{'Monte Carlo, 0.05':>20}{'Monte Carlo, 0.02':>20}",
        *(
            f"  {walks:5}{means[walks, 0]:18.3f}{means[walks, 1]:20.3f}{means[walks, 2]:20.3f}"
            for walks in (0, 10, 25, 50, 100)
        ),
        "",
        "A return holds the luck of a whole walk, and a TD target that of one step. Here TD wins.",
    ]
