import random
from typing import Any

import numpy as np

import rlkatas
from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, Wrong, items, show, task, whole
from rlkatas_dojo.katas.policy_iteration import solution
from rlkatas_dojo.katas.small_mdps import (
    Lists,
    action_values,
    as_lists,
    exact_values,
    made_up,
    numbers,
    worth_working,
)
from rlkatas_dojo.katas.worked import Function

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value after an outcome that terminates. Only its reward counts.",
    "0.0 if terminated else ",
    "",
)
BEST_ACTION = Pitfall(
    "takes-the-best-action",
    "These are the values of the best policy. Evaluate the one that you are given: in each state, "
    "use only the action policy[state].",
    "new = action_value(actions[policy[state]], values, gamma)",
    "new = max(action_value(outcomes, values, gamma) for outcomes in actions)",
)
ONE_SWEEP = Pitfall(
    "stops-after-one-sweep",
    "These are the values after a single sweep. Go on until they settle. If you compare old values "
    "with new, make sure that they are two lists: `old = values` makes no copy.",
    "if change <= TOLERANCE",
    "if True",
)
NO_ABS = Pitfall(
    "falling-values-not-counted",
    "You stop while values are still falling. A fall is a change too, so take its absolute value.",
    "abs(new - values[state])",
    "new - values[state]",
)
SWAPS_TIES = Pitfall(
    "switches-on-a-tie",
    "You leave the present action for one that is no better. Two such actions can swap for ever. "
    "Switch only if the gain is more than MARGIN.",
    "best if worths[best] > worths[present] + MARGIN else present",
    "best",
)
NO_MARGIN = Pitfall(
    "switches-on-a-rounding-error",
    "You switch for a gain as small as a rounding error. Switch only if it is more than MARGIN.",
    " + MARGIN else",
    " else",
)
ONE_ROUND = Pitfall(
    "stops-after-one-round",
    "Only one improvement takes effect. The new policy has new values, and those can show further "
    "gains. Evaluate and improve again, until nothing changes.",
    "        policies.append(policy)",
    "        return [*policies, policy]",
)
REPEATS = Pitfall(
    "stable-policy-listed-twice",
    "The stable policy is in the list twice. Test for a change before you append.",
    "            return policies",
    "            return [*policies, improved]",
)

MARGIN = 1e-6
ROUNDING = 1e-8


def check(code: Code) -> None:
    with task(1):
        settled = made_up(3, 3, 2, 1, 9)
        settled[2] = [[(1.0, 0, 0.0, True)], [(1.0, 0, 0.0, True)]]
        pitfalls = [BOOTSTRAPS, BEST_ACTION, ONE_SWEEP, NO_ABS]
        function = Function(solution.evaluate, *pitfalls, within=1e-6)
        for case in [
            (made_up(1, 2, 2, 1, 9), [1, 0], 0.8),
            (made_up(1, 2, 2, 1, 9), [0, 1], 0.55),
            (made_up(4, 3, 2, -9, -1), [1, 1, 0], 0.9),
            (settled, [0, 1, 1], 0.9),
            (made_up(5, 2, 3), [2, 1], 0.7),
            ([[[(1.0, 0, -1.3, False)]]], [0], 0.995),
        ]:
            function.check(code, case, _workings(*case))
    with task(2):
        rng = random.Random(17)
        for seed in range(40):
            n_states, n_actions = ((2, 3), (3, 2), (2, 4))[seed % 3]
            policy = [rng.randrange(n_actions) for _ in range(n_states)]
            table = made_up(seed, n_states, n_actions, -9, (9, -5)[seed % 2])
            _check_improve(
                code, table, policy, numbers(rng, n_states, -30, 20), (0.9, 0.4)[seed % 2]
            )
        # Ties, then a gain below the margin, then gains above it.
        for rewards, present in (
            ([2.7, 2.7, 2.7], 1), ([-1.4, -3.0, -1.4], 0), ([0.3, 0.3000001, 0.1], 0),
            ([0.300004, 0.3, 0.1], 1), ([640.2, 640.2001], 0), ([1.9, -0.5, 1.9], 1),
        ):  # fmt: skip
            table = [[[(1.0, 0, r + extra, True)] for r in rewards] for extra in (0, 5)]
            _check_improve(code, table, [present, present], [0.0, 0.0], 0.9)
    with task(3):
        for length, gamma in ((3, 0.9), (5, 0.3), (14, 0.95)):
            _check_rounds(code, _corridor(length), [0] * length, gamma)
        _check_rounds(code, _corridor(3), [1, 1, 1], 0.9)
        tied = [[quit, walk, walk, walk] for quit, walk in _corridor(3)]
        _check_rounds(code, tied, [0, 2, 2], 0.9)
        for seed in range(6):
            _check_rounds(code, made_up(seed, 4, 3), [2, 0, 1, 1], (0.85, 0.5)[seed % 2])


def _corridor(length: int) -> Lists:
    """Quit for a little, or walk on to a prize. The news of it spreads by one state a round."""
    walks = [(1.0, state + 1, -0.1, False) for state in range(length - 1)] + [(1.0, 0, 9.4, True)]
    return [[[(1.0, state, 0.7, True)], [walk]] for state, walk in enumerate(walks)]


def _workings(table: Lists, policy: list[int], gamma: float) -> list[str]:
    values = exact_values(table, policy, gamma)
    return [worth_working(table[s][action], values, gamma) for s, action in enumerate(policy)]


def _policy(found: Any, what: str, table: Lists) -> list[int]:
    return [whole(action, "Each action") for action in items(found, what, len(table))]


def _check_improve(
    code: Code, table: Lists, policy: list[int], values: list[float], gamma: float
) -> None:
    result = Function(solution.improve).result(code, (table, policy, values, gamma))
    found = _policy(result, "What improve() returns", table)
    situation = f"{code.last_call} gave {found}."
    _expect_greedy(situation, action_values(table, values, gamma), policy, found, diagnose=True)


def _expect_greedy(
    situation: str, q: Floats, before: list[int], after: list[int], diagnose: bool = False
) -> None:
    for state, (row, present, chosen) in enumerate(zip(q, before, after, strict=True)):
        gain = row.max() - row[present]
        best = np.flatnonzero(row >= row.max() - ROUNDING).tolist()
        allowed = best if gain > MARGIN else [present]
        if chosen not in allowed:
            pitfall = (NO_MARGIN if gain else SWAPS_TIES) if diagnose and chosen in best else None
            raise Wrong(
                f"{situation}\n\nIn state {state} the actions are worth {show(row)}, and the "
                f"present one is {present}.\n  expected {' or '.join(map(str, allowed))}   as the "
                f"best gains {gain:.3g}\n  found    {chosen}",
                pitfall,
            )


def _check_rounds(code: Code, table: Lists, start: list[int], gamma: float) -> None:
    result = Function(solution.policy_iteration).result(code, (table, start, gamma))
    listed = items(result, "What policy_iteration() returns")
    policies = [_policy(policy, "Each policy in the list", table) for policy in listed]
    situation = f"{code.last_call} gave {show(policies)}."
    if policies[:1] != [start]:
        raise Wrong(f"{situation}\n\nThe list must begin with the policy given, {start}.")
    for number, policy in enumerate(policies):
        q = action_values(table, exact_values(table, policy, gamma), gamma)
        gains = q.max(axis=1) - q[range(len(q)), policy]
        rest = policies[number + 1 :]
        if rest and gains.max() <= MARGIN:
            raise Wrong(
                f"{situation}\n\nEntry {number}, {policy}, is stable, so the list must end there.",
                REPEATS if rest == [policy] else None,
            )
        if rest:
            step = f"{situation}\n\nEntry {number + 1} must be entry {number}, improved."
            _expect_greedy(step, q, policy, rest[0])
        elif gains.max() > MARGIN:
            state = int(gains.argmax())
            raise Wrong(
                f"{situation}\n\nThe last policy is not stable. In state {state} it takes action "
                f"{policy[state]}, but the actions are worth {show(q[state])}.",
                ONE_ROUND if len(policies) == 2 else None,
            )


def pay_off(code: Code) -> list[str]:
    best = rlkatas.solve("frozen-lake")
    table = as_lists(best.table)
    policies = [list(policy) for policy in code.policy_iteration(table, [0] * 16, best.gamma)]
    lines = [
        "Your code planned a way over the slippery 4x4 lake, starting from 'always go left'.",
        "",
        "  round   actions changed   value of the start",
    ]
    for number, policy in enumerate(policies):
        changed = np.not_equal(policy, policies[max(number - 1, 0)]).sum()
        value = abs(exact_values(table, policy, best.gamma)[0])  # no "-0.0000"
        lines.append(f"  {number:5}{changed:18}{value:21.4f}  {'#' * round(40 * value)}".rstrip())
    return [
        *lines,
        f"  {'the exact optimum':<23}{best.values[0]:21.4f}",
        "",
        f"No round made it worse. Of over four billion policies, you looked at {len(policies)}.",
    ]
