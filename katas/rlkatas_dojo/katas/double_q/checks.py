from collections.abc import Iterator

import numpy as np

from rlkatas import Floats, Simulator
from rlkatas_dojo import Code, Pitfall, Wrong, agree, real, show, task
from rlkatas_dojo.katas.double_q import solution
from rlkatas_dojo.katas.worked import Case, Function, numbers
from rlkatas_envs.maximization_bias import LEFT, MaximizationBias

JUDGE_CHOOSES = Pitfall(
    "the-judge-chooses",
    "You return the judge's highest value, so one row both chooses and values, and the bias is "
    "back. The action must come from `chooser`.",
    "judge[chooser.argmax()]",
    "judge.max()",
)
CHOOSER_JUDGES = Pitfall(
    "the-chooser-judges",
    "You return the chooser's highest value, as Q-learning does. The value must come from `judge`.",
    "judge[chooser.argmax()]",
    "chooser.max()",
)
ROWS_SWAPPED = Pitfall(
    "rows-swapped",
    "The rows have each other's jobs. `chooser` picks the action, and `judge` gives its value.",
    "judge[chooser.argmax()]",
    "chooser[judge.argmax()]",
)
TABLES_SWAPPED = Pitfall(
    "the-other-table-chooses",
    "The other table chooses your next action, and `q` values it. The table that learns chooses.",
    "q[next_state], other[next_state]",
    "other[next_state], q[next_state]",
)
ONE_TABLE = Pitfall(
    "no-second-opinion",
    "Your future is the highest value in `q`, which is plain Q-learning. Take the value from "
    "`other`.",
    "other[next_state]",
    "q[next_state]",
)
BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add a next value although the step terminated. That step's target is its reward.",
    "0.0 if terminated else ",
    "",
)
OTHERS_ERROR = Pitfall(
    "error-from-the-other-table",
    "You subtract the other table's old value. The entry that moves towards the target is `q`'s.",
    "- q[state, action]",
    "- other[state, action]",
)
NO_SWAP = Pitfall(
    "only-one-table-learns",
    "`q1` learns every time, so `q2` never has an opinion. Half of the time, they must swap roles.",
    "else (q2, q1)",
    "else (q1, q2)",
)
BOTH = Pitfall(
    "both-tables-learn",
    "Both tables learn from the same step, so they share its luck. Teach only one of them.",
    "q, other = (q1, q2) if rng.random() < 0.5 else (q2, q1)",
    "q, other = q2, q1\n    double_update(q1, q2, state, action, reward, "
    "next_state, terminated, alpha, gamma)",
)
SUM = Pitfall(
    "sum-for-mean",
    "You return the sum of the rows. It ranks the actions alike, but the task asks for the mean.",
    ") / 2",
    ")",
)

# Each step's state, action, next state, ending, alpha and gamma. The fourth stays where it is.
STEPS = (
    (1, 2, 0, False, 0.3, 0.9),
    (0, 1, 2, True, 0.45, 0.8),
    (2, 0, 1, False, 0.15, 1.0),
    (1, 0, 1, False, 0.7, 0.6),
    (2, 2, 0, False, 1.0, 0.0),
    (1, 1, 0, True, 0.2, 0.95),
)
RUNS, EPISODES, EPSILON, ALPHA = 30, 200, 0.1, 0.1


def check(code: Code) -> None:
    rng = np.random.default_rng(21)
    with task(1):
        function = Function(solution.double_value, JUDGE_CHOOSES, CHOOSER_JUDGES, ROWS_SWAPPED)
        for case, working in _rows(rng):
            function.check(code, case, working)
        tie = (np.array([-1.2, 3.4, 3.4]), np.array([9.1, -2.6, 0.7]))
        found = real(function.result(code, tie), "What double_value() returns")
        if not (agree(found, -2.6) or agree(found, 0.7)):
            raise Wrong(
                f"{function.written(tie)}\n\n"
                f"Actions 1 and 2 tie, so expected -2.6 or 0.7, not {show(found)}."
            )
    updates = list(_updates(rng))
    with task(2):
        pitfalls = [TABLES_SWAPPED, ONE_TABLE, BOOTSTRAPS, OTHERS_ERROR]
        function = Function(solution.double_update, *pitfalls)
        for case, working in updates:
            function.check(code, case, working)
    with task(3):
        for case, _ in updates[:2]:
            _check_coin(code, case)
    with task(4):
        function = Function(solution.action_values, SUM)
        for state, width in ((1, 3), (0, 2), (2, 4)):
            q1, q2 = numbers(rng, 2, 3, width)
            means = [f"It is ({q1[state, a]:g} + {q2[state, a]:g}) / 2." for a in range(width)]
            function.check(code, (q1, q2, state), means)


def _rows(rng: np.random.Generator) -> Iterator[tuple[Case, str]]:
    for width, best, shift in (
        (3, 1, 0),
        (4, 0, 0),
        (5, 4, 0),
        (3, 2, -10),
        (2, 1, -10),
        (6, 3, 0),
    ):
        chooser, judge = (np.sort(numbers(rng, 2, width)) + shift).round(2)
        chooser, judge = np.roll(chooser, best + 1), np.roll(judge, best + 2)
        working = f"The chooser's best action is {best}, and judge[{best}] is {judge[best]:g}."
        yield (chooser, judge), working


def _updates(rng: np.random.Generator) -> Iterator[tuple[Case, str]]:
    for state, action, next_state, terminated, alpha, gamma in STEPS:
        q, other = numbers(rng, 2, 3, 3)
        best, reward, old = q[next_state].argmax(), numbers(rng).item(), q[state, action]
        other[next_state, best - 1] = 9.37  # so that the tables disagree about the best action
        future = "" if terminated else f" + {gamma:g} x {other[next_state, best]:g}"
        why = "The step terminated" if terminated else f"q's best next action is {best}"
        working = f"{why}, so it is {old:g} + {alpha:g} x ({reward:g}{future} - {old:g})."
        yield (q, other, state, action, reward, next_state, terminated, alpha, gamma), working


def _check_coin(code: Code, case: Case) -> None:
    tables, possible = {"q1": case[0], "q2": case[1]}, {}
    for q, other in (("q1", "q2"), ("q2", "q1")):
        solution.double_update(learned := tables[q].copy(), tables[other], *case[2:])
        possible[f"{q} alone learns, with {other} as the other table"] = {q: learned}
    function = Function(solution.learn, NO_SWAP, BOTH)
    function.check_chances(code, case, possible, "A fair coin picks the table.")


def pay_off(code: Code) -> list[str]:
    lines = [
        f"The slot machines, {RUNS} runs. How often the agent goes left, which is the mistake:",
        "  episodes          1-50  51-100 101-150 151-200   its highest value for left",
    ]
    for name, double in (("Q-learning", None), ("your Double Q", code)):
        runs = np.mean([_run(double, seed) for seed in range(RUNS)], axis=0)
        shares = "".join(f"{share:>8.0%}" for share in runs[:, 0].reshape(4, -1).mean(axis=1))
        lines.append(f"  {name:<14}{shares}   {runs[:, 1].max():+.2f}")
    return [*lines, "Left is worth exactly -0.10. Exploring alone would go there 5% of the time."]


def _run(double: Code | None, seed: int) -> list[tuple[bool, float]]:
    """For each episode: whether it went left, and what it then thought of left."""
    env, rng = Simulator(MaximizationBias(), seed=seed), np.random.default_rng([seed, 1])
    q1, q2 = np.zeros((2, 2, env.n_actions))

    def row(state: int) -> Floats:
        return np.array(double.action_values(q1, q2, state) if double else q1[state])

    history = []
    for _ in range(EPISODES):
        env.reset()
        for state, width in enumerate((2, env.n_actions)):  # A, and perhaps B
            values = row(state)[:width]
            choices = np.flatnonzero((values == values.max()) | (rng.random() < EPSILON))
            action = int(choices[rng.integers(len(choices))])
            _, reward, terminated, _ = env.step(action)
            if double:
                double.learn(q1, q2, state, action, reward, 1, terminated, ALPHA, 1.0, rng)
            else:
                future = 0 if terminated else q1[1].max()
                q1[state, action] += ALPHA * (reward + future - q1[state, action])
            if terminated:
                break
        history.append((env.steps > 1, row(0)[LEFT]))
    return history
