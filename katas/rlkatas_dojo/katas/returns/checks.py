import random

import rlkatas
from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.returns import solution
from rlkatas_dojo.katas.small_mdps import as_lists, exact_values, numbers, play
from rlkatas_dojo.katas.worked import Function, discounted_sum

UNDISCOUNTED = Pitfall(
    "no-discount",
    "You give the plain sum. The reward of step t counts only gamma**t times.",
    "gamma**t * reward",
    "reward",
)
FIRST_DISCOUNTED = Pitfall(
    "first-reward-discounted",
    "Every reward is discounted once too often. The first counts in full, as gamma**0 is 1.",
    "gamma**t",
    "gamma ** (t + 1)",
)
FLAT = Pitfall(
    "discount-does-not-grow",
    "Every reward is multiplied by gamma just once. The reward of step t needs gamma**t.",
    "gamma**t",
    "gamma",
)
WRONG_WAY = Pitfall(
    "discounts-the-early-rewards",
    "The last reward counts in full and the first least. It is the other way round. A running "
    "`total = reward + gamma * total` works only from the last reward back to the first.",
    "enumerate(rewards)",
    "enumerate(reversed(rewards))",
)
BACKWARDS = Pitfall(
    "returns-in-reverse-order",
    "The numbers are right, but the last step's comes first. Turn the list round.",
    "returns[::-1]",
    "returns",
)
FROM_THE_START = Pitfall(
    "discounted-from-the-start",
    "You discount by the distance from the episode's start. Each step's return starts afresh, so "
    "its own reward counts in full.",
    "returns[::-1]",
    "[gamma**t * g for t, g in enumerate(returns[::-1])]",
)
OWN_DISCOUNTED = Pitfall(
    "own-reward-discounted",
    "Gamma multiplies the step's own reward too. It applies only to the return that follows.",
    "reward + gamma * later",
    "gamma * (reward + later)",
)
LEAKS = Pitfall(
    "return-crosses-episodes",
    "Rewards of later episodes count in earlier ones. Where ends[t] is true, nothing follows.",
    "0.0 if ends[t] else ",
    "",
)
CUT_EARLY = Pitfall(
    "episode-cut-one-step-early",
    "You cut the log before each marked step. ends[t] marks the last step of an episode, so the "
    "cut comes after it.",
    "if ends[t] else",
    "if any(ends[t + 1 : t + 2]) else",
)


def check(code: Code) -> None:
    rng = random.Random(14)
    episodes = [
        (numbers(rng, n), g) for n, g in ((3, 0.9), (5, 0.63), (1, 0.8), (4, 1.0), (3, 0.0))
    ]
    episodes += [([2.5, 0.0, 2.5, 0.0, 0.0, -1.25, 0.0], 0.7), ([], 0.9), (numbers(rng, 130), 0.99)]
    with task(1):
        pitfalls = [UNDISCOUNTED, FIRST_DISCOUNTED, FLAT, WRONG_WAY]
        function = Function(solution.discounted_return, *pitfalls, within=1e-9)
        for case in episodes:
            function.check(code, case, _working(*case))
    with task(2):
        pitfalls = [BACKWARDS, FROM_THE_START, OWN_DISCOUNTED]
        function = Function(solution.step_returns, *pitfalls, within=1e-9)
        for rewards, gamma in episodes:
            working = [_working(rewards[t:], gamma) for t in range(len(rewards))]
            function.check(code, (rewards, gamma), working)
    with task(3):
        logs = [([1.5, 0.0, 1.5, 0.0, 1.5], [False, True, False, False, True], 0.7)]
        for lengths, gamma in (([3, 2], 0.9), ([1, 4, 1, 1, 2], 0.63), ([4], 1.0), ([2, 3], 0.0)):
            ends = [t == length - 1 for length in lengths for t in range(length)]
            logs.insert(-1, (numbers(rng, len(ends)), ends, gamma))
        function = Function(solution.log_returns, LEAKS, CUT_EARLY, within=1e-9)
        for log, ends, gamma in logs:
            working = [_working(log[t : ends.index(True, t) + 1], gamma) for t in range(len(log))]
            function.check(code, (log, ends, gamma), working)


def _working(rewards: list[float], gamma: float) -> str:
    return f"It is {discounted_sum(rewards, gamma)}."


def pay_off(code: Code) -> list[str]:
    best, rng = rlkatas.solve("gridworld"), random.Random(0)
    table, start = as_lists(best.table), int(best.table.start_state[0])
    policy = best.policy.tolist()
    trips = [[step[2] for step in play(table, start, rng, policy)] for _ in range(2000)]
    lines = [
        "A robot with slippery wheels made 2,000 trips. Each step costs 0.04, the charger pays 1,",
        "and a fall costs 1. Your code scored the same trips at four discounts.",
        "",
        "  gamma   worst    best    mean   exact mean",
    ]
    for gamma in (1.0, 0.9, 0.7, 0.0):
        returns = [code.discounted_return(list(trip), gamma) for trip in trips]
        found = (min(returns), max(returns), sum(returns) / len(returns))
        exact = exact_values(table, policy, gamma)[start]
        lines.append(f"  {gamma:5g}{''.join(f'{x:8.3f}' for x in found)}{exact:13.3f}")
    return [
        *lines,
        "",
        "One return is partly luck. The mean of many nears an exact number, the start's *value*.",
        "The lower gamma is, the less the distant charger counts.",
    ]
