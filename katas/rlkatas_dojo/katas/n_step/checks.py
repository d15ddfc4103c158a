from collections.abc import Iterator
from itertools import cycle

import numpy as np

from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.n_step import solution
from rlkatas_dojo.katas.walks import Episode, episodes, error_chart, long_walks, mean_error
from rlkatas_dojo.katas.worked import Case, Function, discounted_sum, numbers

DISCOUNTED_ONCE = Pitfall(
    "last-value-discounted-once",
    "You discount the last value by gamma once. It lies beyond all the rewards, so it needs a "
    "factor of gamma for each of them.",
    "gamma ** len(rewards)",
    "gamma",
)
ONE_SHORT = Pitfall(
    "last-value-a-step-too-near",
    "You discount the last value as much as the last reward. It comes one step later than that.",
    "gamma ** len(rewards)",
    "gamma ** (len(rewards) - 1)",
)
FIRST_DISCOUNTED = Pitfall(
    "first-reward-discounted",
    "Every reward is discounted once too often. The first one counts in full.",
    "gamma**k",
    "gamma ** (k + 1)",
)
BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the last state's value although the episode terminated there. It counts as 0.",
    "0.0 if is_over else ",
    "",
)
LIMIT_AS_END = Pitfall(
    "step-limit-as-termination",
    "You count the last state as 0 although the episode was only cut short. It keeps its value "
    "unless `terminated` is true.",
    "terminated and end",
    "end",
)
ENDS_EARLY = Pitfall(
    "never-bootstraps-in-a-terminated-episode",
    "You drop the value whenever the episode terminated, even if the n steps stop short of its "
    "end.",
    " and end == len(rewards)",
    "",
)
WRONG_STATE = Pitfall(
    "bootstraps-from-the-state-before",
    "You take the value of the state that the last of the steps left. Take the one that it "
    "reached.",
    "states[end]",
    "states[end - 1]",
)
NO_TAIL = Pitfall(
    "skips-the-last-steps",
    "You update only the steps that have n rewards ahead of them. The last ones must learn too, "
    "from the rewards that are left.",
    "range(len(rewards))",
    "range(len(rewards) - n + 1)",
)
BACKWARDS = Pitfall(
    "learns-backwards",
    "You update from the last step to the first. Here the order is first to last.",
    "range(len(rewards))",
    "reversed(range(len(rewards)))",
)
STALE = Pitfall(
    "targets-from-the-old-values",
    "Your targets all use the values from before the episode. Each must see the updates before it.",
    "    for t in range(len(rewards)):\n        target = n_step_target(values,",
    "    old = values.copy()\n    for t in range(len(rewards)):\n        "
    "target = n_step_target(old,",
)

GAMMAS = (0.9, 0.7, 0.85, 1.0, 0.35)
ALPHAS = {1: 0.8, 2: 0.6, 4: 0.4, 8: 0.2, 32: 0.1, 128: 0.03}  # about the best for each n


def check(code: Code) -> None:
    rng = np.random.default_rng(22)
    with task(1):
        function = Function(solution.n_step_return, DISCOUNTED_ONCE, ONE_SHORT, FIRST_DISCOUNTED)
        for length, gamma in zip((3, 1, 4, 2, 7, 2), (*GAMMAS, 0.0), strict=True):
            *rewards, last = terms = numbers(rng, length + 1).tolist()
            function.check(code, (rewards, last, gamma), f"It is {discounted_sum(terms, gamma)}.")
    with task(2):
        pitfalls = [BOOTSTRAPS, LIMIT_AS_END, ENDS_EARLY, WRONG_STATE]
        function = Function(solution.n_step_target, *pitfalls)
        for case, working in _targets(rng):
            function.check(code, case, working)
    with task(3):
        function = Function(solution.learn_episode, NO_TAIL, BACKWARDS, STALE)
        for episode, gamma, alpha in zip(episodes(rng), cycle(GAMMAS), cycle((0.3, 0.65, 0.15))):
            for n in (1, 2, 3, 20):
                function.check(
                    code, (*episode, n, alpha, gamma), _updates(episode, n, alpha, gamma)
                )


def _targets(rng: np.random.Generator) -> Iterator[tuple[Case, str]]:
    for episode, gamma in zip(episodes(rng), cycle(GAMMAS)):
        values, states, rewards, terminated = episode
        for n in (1, 2, 3, 5, 20):
            for t in range(len(rewards)):
                end = min(t + n, len(rewards))
                terms = rewards[t:end]
                if terminated and end == len(rewards):
                    why = "The look-ahead reaches the end, where the episode terminated"
                else:
                    why = f"The look-ahead stops at states[{end}], which is state {states[end]}"
                    terms.append(values[states[end]])
                yield (*episode, t, n, gamma), f"{why}, so it is {discounted_sum(terms, gamma)}."


def _updates(episode: Episode, n: int, alpha: float, gamma: float) -> str:
    values, lines = episode[0].copy(), []
    for t, state in enumerate(episode[1][:-1]):
        old, target = values[state], solution.n_step_target(values, *episode[1:], t, n, gamma)
        values[state] += alpha * (target - old)
        lines.append(f"  step {t}: values[{state}] = {old:g} + {alpha:g} x ({target:g} - {old:g})")
    return "\n".join(lines)


def pay_off(code: Code) -> list[str]:
    runs = long_walks()
    return error_chart(
        "n",
        {
            (n, alpha): mean_error(runs, code.learn_episode, n, alpha, 1.0)
            for n, alpha in ALPHAS.items()
        },
    )
