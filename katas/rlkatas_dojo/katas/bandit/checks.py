import math
import random
from collections import Counter

import numpy as np

from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, real, show, task, whole
from rlkatas_dojo.katas.bandit import solution
from rlkatas_dojo.katas.chances import SIGMAS, expect_shares, fits, tally
from rlkatas_dojo.katas.small_mdps import numbers
from rlkatas_dojo.katas.worked import Function
from rlkatas_envs.bandit import Bandit

LAST_ONLY = Pitfall(
    "keeps-only-the-last-reward",
    "The estimate becomes the latest reward. It should move only 1 / count of the way there.",
    "(reward - estimates[arm]) / counts[arm]",
    "reward - estimates[arm]",
)
OLD_COUNT = Pitfall(
    "divides-by-the-old-count",
    "You divide by the count from before this pull. Count the pull first.",
    "/ counts[arm]",
    "/ (counts[arm] - 1)",
)
ALL_PULLS = Pitfall(
    "divides-by-all-pulls",
    "You divide by the pulls of all the arms. An arm's mean is over its own pulls alone.",
    "/ counts[arm]",
    "/ sum(counts)",
)
NO_ERROR = Pitfall(
    "old-estimate-not-subtracted",
    "You add a share of the reward. Add a share of the gap, reward - estimate.",
    "(reward - estimates[arm])",
    "reward",
)
REVERSED = Pitfall(
    "epsilon-reversed",
    "You explore with the probability 1 - epsilon. At epsilon 0 every choice must be greedy.",
    "rng.random() < epsilon",
    "rng.random() > epsilon",
)
MISSES_LAST = Pitfall(
    "last-arm-never-explored",
    "Exploring never picks the last arm. rng.integers(n) already stops at n - 1.",
    "rng.integers(len(estimates))",
    "rng.integers(len(estimates) - 1)",
)

MOST_PULLS = 1500


def check(code: Code) -> None:
    with task(1):
        pitfalls = [LAST_ONLY, OLD_COUNT, ALL_PULLS, NO_ERROR]
        function = Function(solution.update, *pitfalls, within=1e-9)
        for case in [
            ([1.3, -0.4, 2.2], [2, 4, 7], 1, 3.1),
            ([0.0, 0.7], [0, 3], 0, -2.6),
            ([5.1, 0.0, -1.9, 0.35], [9, 0, 1, 212], 3, 0.0),
            ([0.0, 1.8], [2, 1], 0, 0.9),
        ]:
            function.check(code, case, _working(*case))
    with task(2):
        _check_choose(code, [0.4, 1.7, -0.2, 1.1], 0.0)
        _check_choose(code, [0.4, 1.7, -0.2, 1.1], 1.0)
        _check_choose(code, [-2.3, -1.9, -0.6], 0.0)
        _check_choose(code, [0.52, 0.51], 0.0)
        _check_choose(code, [-0.8, 0.0, -3.1, 0.0, -0.1], 0.0)
        _check_choose(code, [2.6, -0.3, 1.4], 0.3)
        _check_choose(code, [-1.2, 0.9], 0.7)
    with task(3):
        _check_play(code, [-1.3, -0.6, -2.1], 7, 0.0)
        _check_play(code, [0.4, 1.1, -0.7, 0.2, 0.9], 1, 0.5)
        _check_play(code, [-0.9, -1.4, -0.5, -1.1], 200, 0.0)
        _check_play(code, [0.3, -0.8, 1.2, 0.6], MOST_PULLS, 0.35)
        _check_play(code, [0.2 * arm for arm in range(40)], 9, 1.0)
        _check_play(code, [0.3, 1.6], 300, 1.0)
    with task(4):
        rng = random.Random(15)
        for _ in range(300):  # a slightly wrong bonus changes few choices
            counts = [rng.choice([1, 2, 3, 5, 11]) for _ in range(rng.randint(2, 4))]
            _check_ucb(
                code, numbers(rng, len(counts), -2, 0.5), counts, rng.choice([0.6, 1.4, 2.3])
            )
        for gap in (-0.002, 0.002):  # and here the scores all but tie
            lead = 1.7 * math.sqrt(math.log(5)) / 2
            _check_ucb(code, [0.0, round(lead + gap, 4)], [1, 4], 1.7)
        _check_ucb(code, [0.3, 0.8, 0.5], [1, 9, 2], 0.0)
        _check_ucb(code, [8500.5, 0.0, 3.2], [1, 0, 4], 0.6)
        _check_ucb(code, [0.0, -1.1, 0.0, 0.0], [3, 2, 0, 1], 1.4)
        _check_ucb(code, [0.0, 2.4], [0, 1], 0.0)
        _check_ucb(code, [0.0, 0.0, 0.0], [0, 0, 0], 2.0)


def _working(estimates: list[float], counts: list[int], arm: int, reward: float) -> str:
    old, count = estimates[arm], counts[arm]
    return (
        f"The arm's count becomes {count} + 1, and its estimate "
        f"{old:g} + ({reward:g} - {old:g}) / {count + 1}."
    )


def _check_choose(code: Code, estimates: list[float], epsilon: float) -> None:
    given, n = list(estimates), len(estimates)
    counts = tally(code, lambda rng: code.choose(given, epsilon, rng), 1200 if epsilon else 300)
    situation = f"choose({estimates}, {epsilon}, rng)"
    if given != estimates:
        raise Wrong(f"{situation} changed the estimates to {show(given)}. Leave them as they are.")
    best = [arm for arm in range(n) if estimates[arm] == max(estimates)]
    if len(best) > 1:  # only ever at epsilon 0
        if others := set(counts) - set(best):
            raise Wrong(f"{situation} gave {min(others)}, but the best arms are {best}.")
        return
    shares = [epsilon / n + (1 - epsilon) * (arm in best) for arm in range(n)]
    pitfall = None
    if epsilon == 0 and fits(counts, [1 / n] * n):
        pitfall = REVERSED
    elif epsilon == 1 and fits(counts, [1 / (n - 1)] * (n - 1) + [0]):
        pitfall = MISSES_LAST
    expect_shares(situation, counts, shares, pitfall)


class Machine:
    """A bandit that keeps its own books, to judge each pull by what was known at the time."""

    def __init__(self, means: list[float], epsilon: float) -> None:
        self.means, self.epsilon, self.rng = means, epsilon, random.Random(len(means))
        self.counts: Counter[int] = Counter()
        self.totals = [0.0] * len(means)
        self.not_greedy, self.expected = 0, 0.0

    def estimates(self) -> list[float]:
        return [total / max(self.counts[arm], 1) for arm, total in enumerate(self.totals)]

    def pull(self, arm: int) -> float:
        if (arm := whole(arm, "The arm that you pull")) not in range(len(self.means)):
            raise Wrong(f"You pulled arm {arm}, but the arms are 0 to {len(self.means) - 1}.")
        if self.counts.total() > 2 * MOST_PULLS:
            raise Wrong("play() goes on pulling. Stop after n_pulls pulls.")
        estimates = self.estimates()
        worse = [estimate < max(estimates) - 1e-9 for estimate in estimates]
        if worse[arm] and not self.epsilon:
            raise Wrong(
                f"At epsilon 0, play() pulled arm {arm} when the means of the rewards so far were "
                f"{show(estimates)}. It must pull an arm with the highest."
            )
        self.not_greedy += worse[arm]
        self.expected += self.epsilon * sum(worse) / len(worse)
        reward = round(self.rng.gauss(self.means[arm], 1), 2)
        self.counts[arm] += 1
        self.totals[arm] += reward
        return reward


def _check_play(code: Code, means: list[float], n_pulls: int, epsilon: float) -> None:
    machine, again = Machine(means, epsilon), Machine(means, epsilon)
    situation = f"play(pull, {len(means)}, {n_pulls}, {epsilon}, rng)"
    found = code.play(machine.pull, len(means), n_pulls, epsilon, np.random.default_rng(3))
    expect(f"{situation}: the number of pulls", machine.counts.total(), n_pulls)
    found = items(found, "What play() returns", len(means))
    for arm, mean in enumerate(machine.estimates()):
        count = machine.counts[arm]
        working = (
            f"= {machine.totals[arm]:g} / {count} pulls" if count else "as it was never pulled"
        )
        expect(f"{situation}[{arm}]", real(found[arm], "Each estimate"), mean, working)
    if abs(machine.not_greedy - machine.expected) > SIGMAS * math.sqrt(machine.expected):
        raise Wrong(
            f"{situation} pulled an arm that did not have the highest estimate "
            f"{machine.not_greedy} times. At this epsilon, expect about {machine.expected:.0f}."
        )
    code.play(again.pull, len(means), n_pulls, epsilon, np.random.default_rng(3))
    if again.counts != machine.counts:
        raise Wrong(f"{situation} pulls differently from the same seed. Draw from rng alone.")


def _check_ucb(code: Code, estimates: list[float], counts: list[int], c: float) -> None:
    result = Function(solution.choose_ucb).result(code, (estimates, counts, c))
    arm, t = whole(result, "What choose_ucb() returns"), sum(counts)
    pairs = list(zip(estimates, counts, strict=True))
    scores = [q + c * math.sqrt(math.log(t) / n) if n else math.inf for q, n in pairs]
    if arm not in range(len(scores)) or scores[arm] < max(scores) - 1e-9:
        rows = [
            f"\n  arm {number} scores {q:g} + {c:g} x sqrt(log({t}) / {n}) = {scores[number]:.4f}"
            if n
            else f"\n  arm {number} was never pulled, so it comes first"
            for number, (q, n) in enumerate(pairs)
        ]
        raise Wrong(f"{code.last_call} gave {arm}, but{''.join(rows)}")


def pay_off(code: Code) -> list[str]:
    machines, n_pulls = [Bandit(problem=problem).means for problem in range(60)], 500

    def late_reward(means: list[float], epsilon: float | None, seed: int) -> float:
        rng, noise = np.random.default_rng(seed), random.Random(seed)
        estimates, counts, earned = [0.0] * 10, [0] * 10, []
        for _ in range(n_pulls):
            if epsilon is None:
                arm = code.choose_ucb(estimates, counts, 2.0)
            else:
                arm = code.choose(estimates, epsilon, rng)
            code.update(estimates, counts, arm, noise.gauss(means[arm], 1))
            earned.append(means[arm])
        return sum(earned[-100:]) / 100

    ways = {"always greedy": 0.0, "epsilon 0.1": 0.1, "UCB, c 2": None}
    scores = {
        name: np.mean([late_reward(means, epsilon, seed) for seed, means in enumerate(machines)])
        for name, epsilon in ways.items()
    }
    scores["the best arm"] = np.mean([max(means) for means in machines])
    return [
        "Your code played 60 ten-armed bandits, 500 pulls each. The mean pay of the last 100:",
        "",
        *(f"  {name:<14}{x:5.2f}  {'#' * round(30 * x)}" for name, x in scores.items()),
        "",
        "Greed settles for the first arm that pays. Exploring costs a little, and finds better.",
    ]
