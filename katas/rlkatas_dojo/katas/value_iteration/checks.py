from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np

import rlkatas
from rlkatas import Table
from rlkatas.planning import reachable
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, real, show, task, whole
from rlkatas_envs.cliff_walking import CliffWalking
from rlkatas_envs.frozen_lake import FrozenLake
from rlkatas_envs.hanoi import Hanoi

BEST = "max(action_value(outcomes, values, gamma) for outcomes in actions)"

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value after an outcome that terminates. That makes Taxi worth 835 "
    "in place of 6.3, since the fare seems to be paid again and again.",
    "0.0 if terminated else ",
    "",
)
UNWEIGHTED = Pitfall(
    "ignores-probabilities",
    "Each outcome counts in full, or equally. Weight each by its probability.",
    "probability * (",
    "(",
)
REWARD_UNWEIGHTED = Pitfall(
    "reward-not-weighted",
    "The probability multiplies the future but not the reward. It applies to both.",
    "probability * (reward + (",
    "reward + (probability * (",
)
MERGED = Pitfall(
    "repeated-next-state-lost",
    "Two outcomes lead to the same state, and only one of them counts. Add up every entry.",
    "terminated in outcomes",
    "terminated in {o[1]: o for o in outcomes}.values()",
)
STOPS_EARLY = Pitfall(
    "stopping-test-misses-states",
    "You stop while one state is still changing, because another has settled. The test must cover "
    "every state: keep the largest change of the whole sweep.",
    "change = max(change, abs(best - values[state]))",
    "change = abs(best - values[state])",
)
NO_ABS = Pitfall(
    "falling-values-not-counted",
    "You stop while values are still falling. A fall is a change too, so take its absolute value.",
    "abs(best - values[state])",
    "best - values[state]",
)
FROM_ZERO = Pitfall(
    "maximum-starts-at-0",
    "It fails where all values are negative. Start a running maximum at -inf, not at 0.",
    "best = max(action_value(outcomes, values, gamma) for outcomes in actions)",
    "best = max(0, *(action_value(outcomes, values, gamma) for outcomes in actions))",
)
INTEGERS = Pitfall(
    "integer-table",
    "Every value is a whole number, so the fractions are being lost. Keep the values as floats.",
    "            change = max",
    "            best = int(best)\n            change = max",
)
NO_DISCOUNT = Pitfall(
    "no-discount",
    "The next state's value counts in full. Multiply it by gamma.",
    "gamma * values",
    "values",
)
MEAN = Pitfall(
    "mean-over-the-actions",
    "You give a state the mean of its actions' values. The player chooses, so it is worth the "
    "best of them.",
    BEST,
    f"sum{BEST[3:]} / len(actions)",
)
SUM = Pitfall(
    "sum-over-the-actions",
    "You add up the actions' values. Only one action is taken, so a state is worth the best of "
    "them.",
    BEST,
    f"sum{BEST[3:]}",
)
TWICE = Pitfall(
    "discounts-twice",
    "You multiply the best action's value by gamma. action_value() has already discounted the "
    "future, so take it as it is.",
    BEST,
    f"gamma * {BEST}",
)
NO_SWEEP = Pitfall(
    "values-never-change",
    "The values are still 0. Either the loop is never entered, as when the change starts at 0, or "
    "the new values are not the ones that you return.",
    "while True:",
    "return values\n    while True:",
)
ONE_SWEEP = Pitfall(
    "stops-after-one-sweep",
    "You stop after the first sweep, while values are still changing. Measure each change before "
    "the old value is lost: `old = values` is no copy. Return only when the change is small.",
    "if change <= tolerance:",
    "if True:",
)
AVERAGE_CHANGE = Pitfall(
    "stops-on-the-mean-change",
    "You stop when the change is small on average, so many settled states hide one that is still "
    "moving. Test the largest change.",
    "change <= tolerance",
    "change / len(table) <= tolerance",
)
CAPPED = Pitfall(
    "too-few-sweeps",
    "You stop after a set number of sweeps, and this table needs thousands. Go on until no state "
    "changes by more than `tolerance`.",
    "    while True:\n        change = 0.0\n",
    "    for sweep in range(101):\n        if sweep == 100:\n"
    "            return values\n        change = 0.0\n",
)
NO_REWARD = Pitfall(
    "policy-ignores-the-reward",
    "You choose by the next state's value alone. An action's value includes its reward, and "
    "action_value() gives that.",
    "[[action_value(outcomes, values, gamma)",
    "[[sum(p * values[s] for p, s, _, _ in outcomes)",
)
WORST = Pitfall(
    "picks-the-worst-action",
    "That is the action with the lowest value. Take the highest.",
    "max(row)",
    "min(row)",
)
POLICY_FROM_ZERO = Pitfall(
    "best-action-starts-at-0",
    "It fails where every action's value is negative, since none beats 0. Start the best value at "
    "-inf.",
    "row.index(max(row))",
    "row.index(max(row)) * (max(row) > 0)",
)
FIXED = Pitfall(
    "ignores-the-tolerance",
    "You make the same number of sweeps whatever the tolerance: too many for some tables, and too "
    "few for others. Stop when no state changes by more than `tolerance`.",
    "if change <= tolerance:",
    "if (sweeps := locals().get('sweeps', 0) + 1) == 100:",
)

TOLERANCE, CLOSE = 1e-9, 1e-5
Lists = list[list[list[Any]]]


def check(code: Code) -> None:
    with task(1):
        _check_action_value(code, [(1.0, 1, -1.0, False)], [2.0, 10.0], 0.9)
        _check_action_value(code, [(1.0, 1, 20.0, True)], [2.0, 10.0], 0.9)
        _check_action_value(
            code, [(0.8, 2, -1.0, False), (0.2, 0, 3.0, False)], [2.0, 7.0, -4.0], 0.5
        )
        _check_action_value(
            code, [(0.75, 0, -1.0, False), (0.25, 0, -100.0, False)], [-6.0, 1.0], 1.0
        )
        _check_action_value(code, [(0.5, 0, 3.0, False)] * 2, [1.25], 0.0)
        for table, values, gamma in _random_problems():
            _check_action_value(code, table[0][0], values, gamma)
    with task(2):
        _check_one_state(code)
        _check_stopping(code)
        # On the lake values only rise, and on the cliff they only fall.
        problems = [(FrozenLake(), 0.9), (CliffWalking(), 1.0), (Hanoi(2, noise=0.2), 0.95)]
        for env, gamma in problems:
            _check_values(code, rlkatas.solve(env, gamma=gamma))
    with task(3):
        _check_policies(code)


def _random_problems() -> Iterator[tuple[Lists, list[float], float]]:
    """Small tables, with values that are not their solution. Every third is all costs."""
    rng = np.random.default_rng(0)
    for number in range(24):
        n_states, n_actions, top = 2 + number % 2, 2 + number % 4, -1 if number % 3 == 2 else 999

        def row(n_states: int = n_states, top: int = top) -> list[Any]:
            chances = ([1.0], [0.3, 0.7], [0.5, 0.125, 0.375])[rng.integers(3)]
            return [
                (
                    p,
                    int(rng.integers(n_states)),
                    int(rng.integers(-999, top)) / 100,
                    rng.random() < 0.3,
                )
                for p in chances
            ]

        table = [[row() for _ in range(n_actions)] for _ in range(n_states)]
        values = (rng.integers(-2000, 2 * top, n_states) / 100).tolist()
        yield table, values, (0.9, 0.37, 1.0, 0.1, 0.6)[number % 5]


def _worth(outcomes: list[Any], values: list[float], gamma: float) -> float:
    return float(sum(p * (r + gamma * values[s] * (not end)) for p, s, r, end in outcomes))


def _call(code: Code, name: str, *arguments: Any) -> Any:
    """Call it on copies, which it must leave as they are."""
    given = deepcopy(arguments)
    answer = getattr(code, name)(*given)
    if given != arguments:
        raise Wrong(f"{name}() changed a list that it was given. Its caller still needs that.")
    return answer


def _values(code: Code, table: Lists, gamma: float, tolerance: float) -> list[float]:
    answer = _call(code, "value_iteration", table, gamma, tolerance)
    answer = items(answer, "What value_iteration() returns", len(table))
    return [real(value, "Each value") for value in answer]


class Counted(list[Any]):
    """Outcomes that end an endless loop at once, where the time limit would take seconds."""

    reads = 0

    def __iter__(self) -> Iterator[Any]:
        self.reads += 1
        if self.reads > 20_000:
            raise Wrong(
                f"value_iteration([[{self}]], 0.9, {TOLERANCE})\nOne sweep solves this table, but "
                "you were still sweeping after thousands. Does the largest change begin again at 0 "
                "in each sweep, and do the new values take the place of the old?"
            )
        return super().__iter__()


def _ending(*rewards: float) -> Lists:
    """One state, in which each action pays its reward and terminates."""
    return [[[(1.0, 0, reward, True)] for reward in rewards]]


def _check_one_state(code: Code) -> None:
    """One sweep solves these, so a wrong value is not the fault of the stopping test."""
    code.value_iteration([[Counted([(1.0, 0, 2.5, True)])]], 0.9, TOLERANCE)
    cases: list[tuple[Lists, float, dict[Pitfall, float]]] = [
        (
            _ending(2.5, 7.25, -1.5),
            7.25,
            {MEAN: 2.75, SUM: 8.25, TWICE: 6.525, INTEGERS: 7, NO_SWEEP: 0},
        ),
        (_ending(-3.0, -4.5), -3, {FROM_ZERO: 0}),
        (_ending(-2e6, -1e6), -1e6, {}),
        (_ending(-1.0, 0.0), 0, {}),
    ]
    for table, right, suspects in cases:
        [found] = _values(code, table, 0.9, TOLERANCE)
        expect(f"value_iteration({table}, 0.9, {TOLERANCE})[0]", found, right, "", suspects)


def _check_stopping(code: Code) -> None:
    """One state pays for ever, so that it settles slowly. Any others settle at once."""
    for reward, gamma, tolerance, before, after, pitfall in (
        (1.0, 0.5, 1e-4, 0, 0, None),
        (-1.0, 0.5, 1e-4, 0, 0, NO_ABS),
        (1.0, 0.25, 1e-3, 1, 1, STOPS_EARLY),
        (1.0, 0.25, 1e-3, 0, 1, STOPS_EARLY),
        (1.0, 0.25, 1e-3, 1, 0, STOPS_EARLY),
        (1.0, 0.5, 1e-4, 40, 40, AVERAGE_CHANGE),
        (1.0, 0.5, 1e-12, 0, 0, None),
        (1e4, 0.5, 1e-4, 0, 0, None),
        (1.0, 0.995, TOLERANCE, 0, 0, CAPPED),
        (1.0, 0.9, 0.5, 0, 0, None),
    ):
        slow = [[[(1.0, before, reward, False)]]]
        table = _ending(0.0) * before + slow + _ending(0.0) * after
        found, right = _values(code, table, gamma, tolerance)[before], reward / (1 - gamma)
        call = f"value_iteration(table, {gamma}, {tolerance})[{before}]"
        parts = [f"{_ending(0.0)} * {count}" * (count > 0) for count in (before, after)]
        call = f"table = {' + '.join(filter(None, [parts[0], str(slow), parts[1]]))}\n{call}"
        change = abs(reward + gamma * found - found)
        if change > tolerance * 1.001:
            if found == reward and not before + after and reward > 0:
                pitfall = ONE_SWEEP
            elif pitfall == AVERAGE_CHANGE and change > tolerance * len(table):
                pitfall = None
            wrong = Wrong(
                f"{call}\n  expected nearly {right:g}   = {reward:g} / (1 - {gamma})\n"
                f"  found    {found:.14g}\nOne more sweep would change it by {change:.3g}, which "
                "is more than the tolerance.",
                pitfall,
            )
            wrong.matching += [FIXED] * (pitfall == CAPPED) + [ONE_SWEEP] * (found == reward)
            raise wrong
        if tolerance == 0.5 and abs(found - right) < 0.01:
            raise Wrong(
                f"{call}\n  found {found:.14g}\nThat took dozens of sweeps more than a tolerance "
                "of 0.5 needs. Stop when a sweep changes no state by more than `tolerance`.",
                FIXED,
            )


def _check_policies(code: Code) -> None:
    problems = list(_random_problems())
    problems.append((_ending(1e-4, 3e-4, 2e-4) + _ending(-3e6, -2e6, -2e6), [0.0, 0.0], 0.9))
    failures, explaining = [], {NO_REWARD, WORST, POLICY_FROM_ZERO}
    for table, values, gamma in problems:
        policy = _call(code, "best_actions", table, values, gamma)
        for state, chosen in enumerate(items(policy, "What best_actions() returns", len(table))):
            action = whole(chosen, "Each action")
            row = np.array([_worth(outcomes, values, gamma) for outcomes in table[state]])
            onward = [sum(p * values[s] for p, s, _, _ in outcomes) for outcomes in table[state]]
            is_legal = action in range(len(row))
            is_best = is_legal and row[action] >= row.max() - 1e-9
            fitting = {
                NO_REWARD: is_legal and onward[action] >= max(onward) - 1e-9,
                WORST: is_legal and row[action] <= row.min() + 1e-9,
                POLICY_FROM_ZERO: is_best if row.max() > 0 else action <= 0,
            }
            explaining = {pitfall for pitfall in explaining if fitting[pitfall]}
            if not is_best:
                failures.append(
                    f"best_actions({table}, {values}, {gamma})[{state}]\n  expected "
                    f"{row.argmax()}   the best of {show(row.round(6))}\n  found    {action}"
                )
    if failures:
        raise Wrong(failures[0], explaining.pop() if len(explaining) == 1 else None)


def _check_action_value(code: Code, outcomes: list[Any], values: list[float], gamma: float) -> None:
    found = real(_call(code, "action_value", outcomes, values, gamma), code.last_call)
    chance, next_state, reward, terminated = map(np.array, zip(*outcomes, strict=True))
    onward = gamma * np.array(values)[next_state]
    worth = reward + onward * ~terminated
    suspects = {
        BOOTSTRAPS: chance @ (reward + onward),
        NO_DISCOUNT: _worth(outcomes, values, 1),
        UNWEIGHTED: worth.mean() if np.isclose(found, worth.mean()) else worth.sum(),
        REWARD_UNWEIGHTED: reward.sum() + chance @ (onward * ~terminated),
    }
    if len(set(next_state)) < len(next_state):
        suspects[MERGED] = chance[-1] * worth[-1]
    working = " + ".join(
        f"{p:g} x ({r:g}" + (")" if end else f" + {gamma:g} x {values[s]:g})")
        for p, s, r, end in outcomes
    )
    expect(code.last_call, found, float(chance @ worth), f"= {working}", suspects)


def _check_values(code: Code, solution: rlkatas.Solution) -> None:
    table, gamma, right = solution.table, solution.gamma, solution.values
    found = np.array(_values(code, _as_lists(table), gamma, TOLERANCE))
    if not (wrong := ~np.isclose(found, right, rtol=0, atol=CLOSE) & reachable(table)).any():
        return
    state = int(wrong.argmax())
    best = int(solution.q[state].argmax())
    again = table.action_values(found, gamma).max(axis=1)
    error = Wrong(
        f"{table.rules.render(state)}\n\nvalue_iteration() on {table.name} at gamma {gamma:g}, for "
        f"state {state}\n  expected {right[state]:.6g}   by the action {table.actions[best]}\n"
        f"  found    {found[state]:.6g}\nOne more sweep would change your values by up to "
        f"{np.abs(again - found).max():.3g}.",
    )
    # How far a loop gets before it stops too soon depends on the order of its updates.
    error.matching += [ONE_SWEEP, STOPS_EARLY, NO_ABS]
    raise error


def _as_lists(table: Table) -> Lists:
    actions = range(table.n_actions)
    return [[table.row(state, action) for action in actions] for state in range(table.n_states)]


def pay_off(code: Code) -> list[str]:
    lake = _as_lists(rlkatas.build_table(FrozenLake()))
    values = list(code.value_iteration(lake, 0.99, TOLERANCE))
    actions = list(code.best_actions(lake, values, 0.99))
    cells = [
        f"{values[state]:.2f} {'<v>^'[actions[state]]}" if letter in "SF" else f"{letter:^6}"
        for state, letter in enumerate("SFFFFHFHFFFHHFFG")
    ]
    return [
        "Your code solved the slippery lake at gamma 0.99, and never took a step on it.",
        "Each cell shows its value and its best action. H is a hole, and the goal G pays 1.",
        *("    " + "   ".join(cells[first : first + 4]).rstrip() for first in range(0, 16, 4)),
        "A step may slip to either side, so the best action often points away from a hole",
        "rather than toward the goal.",
    ]
