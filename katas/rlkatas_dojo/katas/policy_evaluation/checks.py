import random

import rlkatas
from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.policy_evaluation import solution
from rlkatas_dojo.katas.small_mdps import (
    Lists,
    Outcomes,
    as_lists,
    exact_values,
    made_up,
    numbers,
    worth,
    worth_working,
)
from rlkatas_dojo.katas.worked import Case, Function

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value after an outcome that terminates. Only its reward counts.",
    "0.0 if terminated else ",
    "",
)
UNWEIGHTED = Pitfall(
    "ignores-probabilities",
    "Each outcome counts in full. Weight each by its probability.",
    "probability * (",
    "(",
)
REWARD_UNWEIGHTED = Pitfall(
    "reward-not-weighted",
    "The probability multiplies the future but not the reward. It applies to both.",
    "probability * (reward + (",
    "reward + (probability * (",
)
NO_DISCOUNT = Pitfall(
    "no-discount",
    "The next state's value counts in full. Multiply it by gamma.",
    "gamma * values[next_state]",
    "values[next_state]",
)
WEIGHTED_SUM = "sum(chance * worth for chance, worth in zip(chances, worths, strict=True))"
BEST_ACTION = Pitfall(
    "takes-the-best-action",
    "You take the best action's value, as value iteration does. To judge a policy, weight every "
    "action by the chance that the policy takes it.",
    WEIGHTED_SUM,
    "max(worths)",
)
EVEN = Pitfall(
    "ignores-the-policy",
    "Every action counts equally. Weight each by its entry in `chances`.",
    WEIGHTED_SUM,
    "sum(worths) / len(worths)",
)
ONE_SWEEP = Pitfall(
    "stops-after-one-sweep",
    "These are the values after a single sweep. Go on until they settle. If you compare old values "
    "with new, make sure that they are two lists: `old = values` makes no copy.",
    "if change <= tolerance",
    "if True",
)
LAST_STATE = Pitfall(
    "stopping-test-misses-states",
    "You stop once the last state has settled, while others still change. Keep the largest change "
    "of the whole sweep.",
    "max(change, abs(new - values[state]))",
    "abs(new - values[state])",
)
NO_ABS = Pitfall(
    "falling-values-not-counted",
    "You stop while values are still falling. A fall is a change too, so take its absolute value.",
    "abs(new - values[state])",
    "new - values[state]",
)

TOLERANCE = 1e-10


def check(code: Code) -> None:
    case: Case
    rng = random.Random(16)
    with task(1):
        pitfalls = [BOOTSTRAPS, UNWEIGHTED, REWARD_UNWEIGHTED, NO_DISCOUNT]
        function = Function(solution.action_value, *pitfalls, within=1e-9)
        for case in [
            ([(0.3, 2, 4.5, True), (0.7, 0, -1.2, False)], [2.4, 7.1, -3.8], 0.9),
            ([(0.15, 1, -2.0, False), (0.85, 1, 0.6, False)], [0.3, -6.2], 1.0),
            (
                [(0.2, 0, 0.0, False), (0.2, 0, 0.0, False), (0.6, 1, -7.3, True)],
                [5.5, 1.9],
                0.6,
            ),
            ([(1.0, 0, 1.7, False)], [8.2], 0.0),
        ]:
            function.check(code, case, worth_working(*case))
    with task(2):
        rows = ([0.35, 0.65], [0.5, 0.1, 0.4], [0.0, 0.0, 1.0, 0.0], [1.0], [0.45, 0.45, 0.1])
        cases = [
            (made_up(seed, 3, len(row))[0], row, numbers(rng, 3), (0.9, 0.55, 1.0)[seed % 3])
            for seed, row in enumerate(rows)
        ]
        function = Function(solution.state_value, BEST_ACTION, EVEN, within=1e-9)
        for case in cases:
            function.check(code, case, _state_working(*case))
    with task(3):
        function = Function(solution.evaluate, ONE_SWEEP, LAST_STATE, NO_ABS, within=1e-6)
        for table, policy, gamma in _problems():
            values = exact_values(table, policy, gamma).tolist()
            working = [
                _state_working(*row, values, gamma) for row in zip(table, policy, strict=True)
            ]
            function.check(code, (table, policy, gamma, TOLERANCE), working)


def _problems() -> list[tuple[Lists, list[list[float]], float]]:
    """Values that rise, that settle at once in one state, that fall, and that settle slowly."""
    policy = [[0.3, 0.7], [0.85, 0.15], [0.4, 0.6]]
    last_settled, first_settled = made_up(2, 3, 2, 1, 9), made_up(3, 3, 2, 1, 9)
    last_settled[2] = first_settled[0] = [[(1.0, 1, 0.0, True)], [(1.0, 1, 0.0, True)]]
    return [
        (made_up(1, 2, 2, 1, 9), policy[:2], 0.8),
        (last_settled, policy, 0.9),
        (first_settled, policy, 0.65),
        (made_up(4, 3, 2, -9, -1), policy, 0.9),
        (made_up(5, 2, 3), [[0.2, 0.0, 0.8], [0.1, 0.6, 0.3]], 0.75),
        ([[[(0.996, 0, -1.3, False), (0.004, 0, 2.1, True)]]], [[1.0]], 1.0),
    ]


def _state_working(
    actions: list[Outcomes], chances: list[float], values: list[float], gamma: float
) -> str:
    pairs = zip(chances, actions, strict=True)
    terms = [f"{chance:g} x {worth(outcomes, values, gamma):g}" for chance, outcomes in pairs]
    return f"By chance x action value, it is {' + '.join(terms)}."


def pay_off(code: Code) -> list[str]:
    best = rlkatas.solve("gridworld")
    table, start = as_lists(best.table), int(best.table.start_state[0])
    lines = [
        "A robot with slippery wheels seeks its charger. Each step costs 0.04, the charger pays 1,",
        "and a fall costs 1. It takes the best action, but for a share of random ones.",
        "",
        "  random actions   your value of the start     exact",
    ]
    for share in (1.0, 0.5, 0.1, 0.0):
        policy = [[share / 4 + (1 - share) * (a == b) for a in range(4)] for b in best.policy]
        # Nothing follows an end, so those states are given one last free step.
        ends = {s for row in table for outcomes in row for _, s, _, end in outcomes if end}
        rules = [[[(1.0, s, 0.0, True)]] * 4 if s in ends else row for s, row in enumerate(table)]
        found = code.evaluate(rules, policy, 1.0, TOLERANCE)[start]
        exact = exact_values(rules, policy, 1.0)[start]
        lines.append(f"  {share:14.0%}{found:26.5f}{exact:10.5f}")
    return [*lines, "", "One room, four values: a value belongs to a policy. And no robot moved."]
