from collections.abc import Iterator
from itertools import cycle, product

import numpy as np

from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, show, task
from rlkatas_dojo.katas.traces import solution
from rlkatas_dojo.katas.walks import episodes, error_chart, long_walks, mean_error
from rlkatas_dojo.katas.worked import Case, Function, numbers

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value although the step terminated. It counts as 0.",
    "0.0 if terminated else ",
    "",
)
TARGET = Pitfall(
    "target-for-error",
    "You return the target. The TD error is the target less the state's own value.",
    " - values[state]",
    "",
)
NO_GAMMA = Pitfall(
    "fades-without-gamma",
    "Your traces fade by lambda alone. They fade by gamma times lambda.",
    "*= gamma * lam",
    "*= lam",
)
MARKS_FIRST = Pitfall(
    "marks-before-fading",
    "You mark the state and then fade, so the new mark fades at once. Fade first.",
    "    traces *= gamma * lam\n    traces[state] = 1.0 if replacing else traces[state] + 1.0",
    "    traces[state] = 1.0 if replacing else traces[state] + 1.0\n    traces *= gamma * lam",
)
NEW_ARRAY = Pitfall(
    "changes-a-copy",
    "The caller's traces never change. `traces = ...` only names a new array; `traces *= ...` and "
    "`traces[:] = ...` change the one that you were given.",
    "traces *= gamma * lam",
    "traces = traces * gamma * lam",
)
ALWAYS_ADDS = Pitfall(
    "always-accumulates",
    "You add 1 even when `replacing` is true. A replacing trace is set to 1.",
    "1.0 if replacing else ",
    "",
)
ONE_STATE = Pitfall(
    "only-one-state-learns",
    "Only the state just left learns. Every state moves, in proportion to its trace.",
    "values += alpha * error * traces",
    "values[states[t]] += alpha * error * traces[states[t]]",
)
ALL_TERMINATE = Pitfall(
    "every-step-terminates",
    "You treat every step of a terminated episode as terminated. Only its last step is.",
    " and t == len(rewards) - 1",
    "",
)
LIMIT_AS_END = Pitfall(
    "step-limit-as-termination",
    "You count the last state as 0 although the episode was only cut short. It keeps its value "
    "unless `terminated` is true.",
    "terminated and t",
    "t",
)
FORGETS = Pitfall(
    "traces-cleared-at-every-step",
    "Your updates are those of TD(0): no earlier state learns anything. The traces must last from "
    "step to step, and every state must move in proportion to its trace.",
    "        mark(traces,",
    "        traces[:] = 0\n        mark(traces,",
)

RATES = ((0.6, 0.9), (0.85, 0.7), (0.45, 1.0), (1.0, 0.95), (0.0, 0.8))  # lambda and gamma
ALPHAS = {0: 0.8, 0.4: 0.7, 0.8: 0.3, 0.9: 0.2, 0.975: 0.06, 1: 0.02}  # about the best for each


def check(code: Code) -> None:
    rng = np.random.default_rng(24)
    with task(1):
        function = Function(solution.td_error, BOOTSTRAPS, TARGET)
        for case, working in _errors(rng):
            function.check(code, case, working)
    with task(2):
        function = Function(solution.mark, NO_GAMMA, MARKS_FIRST, NEW_ARRAY, ALWAYS_ADDS)
        for case, working in _marks(rng):
            function.check(code, case, working)
    with task(3):
        function = Function(solution.learn_episode, ONE_STATE, ALL_TERMINATE, LIMIT_AS_END, FORGETS)
        alphas = cycle((0.3, 0.65, 0.15))
        for episode, (lam, gamma), replacing in product(episodes(rng), RATES, (False, True)):
            case = (*episode, lam, next(alphas), gamma, replacing)
            function.check(code, case, _steps(*case))


def _errors(rng: np.random.Generator) -> Iterator[tuple[Case, str]]:
    steps = product(((1, 2), (2, 0), (0, 1), (1, 1)), (False, True))
    for ((state, next_state), terminated), (_, gamma) in zip(steps, cycle(RATES)):
        values, reward = numbers(rng, 3), numbers(rng).item()
        future = 0 if terminated else values[next_state]
        working = f"It is {reward:g} + {gamma:g} x {future:g} - {values[state]:g}."
        yield (values, state, reward, next_state, terminated, gamma), working


def _marks(rng: np.random.Generator) -> Iterator[tuple[Case, str]]:
    for (replacing, (lam, gamma)), state in zip(product((False, True), RATES), cycle((1, 0, 3))):
        traces = abs(numbers(rng, 4))
        then = "is set to 1" if replacing else "gains 1"
        working = f"Each trace is multiplied by {gamma:g} x {lam:g}. Then traces[{state}] {then}."
        yield (traces, state, lam, gamma, replacing), working


def _steps(
    values: Floats,
    states: list[int],
    rewards: list[float],
    terminated: bool,
    lam: float,
    alpha: float,
    gamma: float,
    replacing: bool,
) -> str:
    values, traces = values.copy(), np.zeros(len(values))
    lines = [f"At each step, each value gains {alpha:g} x the TD error x its trace."]
    for t, reward in enumerate(rewards):
        is_over = terminated and t == len(rewards) - 1
        error = solution.td_error(values, states[t], reward, states[t + 1], is_over, gamma)
        solution.mark(traces, states[t], lam, gamma, replacing)
        values += alpha * error * traces
        lines.append(f"  step {t}: TD error {error:g}, traces {show(traces)}")
    return "\n".join(lines)


def pay_off(code: Code) -> list[str]:
    runs = long_walks()
    return error_chart(
        "lambda",
        {
            (lam, alpha): mean_error(runs, code.learn_episode, lam, alpha, 1.0, False)
            for lam, alpha in ALPHAS.items()
        },
    )
