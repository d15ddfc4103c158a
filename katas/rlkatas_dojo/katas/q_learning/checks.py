from dataclasses import astuple, dataclass, replace

import numpy as np

import rlkatas
from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, Wrong, agree, expect, task
from rlkatas_dojo.katas.q_learning.lab import your_update

BEST, CHANGE = "q[next_state].max()", "+= alpha * (target - q[state, action])"

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value although the episode has terminated. Nothing follows a "
    "terminal step, so its target is the reward alone.",
    "0.0 if terminated else ",
    "",
)
NO_FUTURE = Pitfall(
    "never-bootstraps",
    "You leave out the future although the episode has not terminated. Only `terminated` ends the "
    "future: an ordinary step does not, and nor does the step limit.",
    BEST,
    "0.0",
)
SAME_ACTION = Pitfall(
    "next-value-from-the-same-action",
    "You take the next state's value for the same action. Use its best action's: the row's "
    "maximum.",
    BEST,
    "q[next_state, action]",
)
ARGMAX = Pitfall(
    "argmax-for-max",
    "You use the number of the best next action (argmax) in place of its value (max).",
    BEST,
    "q[next_state].argmax()",
)
THIS_STATE = Pitfall(
    "future-from-this-state",
    "You take the future from this state's row. It comes from the row of next_state.",
    BEST,
    "q[state].max()",
)
WHOLE_TABLE = Pitfall(
    "maximum-of-the-whole-table",
    "You take the highest value in the whole table. Look in the row of next_state alone.",
    BEST,
    "q.max()",
)
FROM_ZERO = Pitfall(
    "maximum-starts-at-0",
    "When every next value is negative you use 0. Start a running maximum at the first value.",
    BEST,
    "max(0, *q[next_state])",
)
NO_DISCOUNT = Pitfall(
    "no-discount",
    "The future counts in full. Multiply it by gamma.",
    "gamma * future",
    "future",
)
OLD_SHARE = Pitfall(
    "leaves-out-the-old-value",
    "You add alpha x target without taking away the old value's share, so values grow for ever. "
    "Move by alpha x (target - old value).",
    CHANGE,
    "+= alpha * target",
)
NO_ALPHA = Pitfall(
    "jumps-to-the-target",
    "You set the value to the target. Move only a share alpha of the way.",
    CHANGE,
    "= target",
)
CHANGE_ALONE = Pitfall(
    "stores-the-change",
    "You store the correction in place of the value. Add it to the old value: += and not =.",
    CHANGE,
    CHANGE[1:],
)
ALPHA_SWAPPED = Pitfall(
    "alpha-reversed",
    "alpha and 1 - alpha are swapped. alpha is the target's share, and the old value keeps the "
    "rest.",
    "+= alpha",
    "+= (1 - alpha)",
)
ROUNDS = Pitfall(
    "integer-table",
    "The fraction is lost, as it is in a table of integers. Keep values as floats throughout.",
    CHANGE,
    "= int(q[state, action] + alpha * (target - q[state, action]))",
)
NOT_IN_PLACE = Pitfall(
    "table-not-changed",
    "q is the same as before. Assign to q[state, action] itself: a copy, a local variable or a "
    "returned value is lost.",
    "    future =",
    "    q = q.copy()\n    future =",
)
SKIPS_THE_END = Pitfall(
    "skips-terminal-steps",
    "You learn nothing from a step that terminates, yet that is where the prize is paid. Update "
    "toward the reward alone.",
    "    future =",
    "    if terminated:\n        return\n    future =",
)
MEAN = Pitfall(
    "mean-for-max",
    "You take the mean of the next state's row. The taxi will do its best there, so take the "
    "maximum.",
    BEST,
    "q[next_state].mean()",
)
LOWEST = Pitfall(
    "min-for-max",
    "You take the lowest value in the next state's row. Take the highest.",
    BEST,
    "q[next_state].min()",
)
SLICE = Pitfall(
    "maximum-of-several-rows",
    "You take the maximum of the row next_state and of all the rows after it, as q[next_state:] "
    "does. The one row is q[next_state].",
    BEST,
    "q[next_state:].max()",
)
OLD_DISCOUNTED = Pitfall(
    "discounts-the-old-value",
    "gamma multiplies the old value as well as the future. Look at your brackets: the old value "
    "is taken from the whole target.",
    "gamma * future",
    "gamma * (future - q[state, action]) + q[state, action]",
)
OLD_OUTSIDE = Pitfall(
    "old-value-outside-the-brackets",
    "The new value is just alpha x target, so the old one is forgotten. alpha multiplies the "
    "whole gap, target - old value, and that is added to the old value.",
    CHANGE,
    "+= alpha * target - q[state, action]",
)
REWARD_DISCOUNTED = Pitfall(
    "discounts-the-reward",
    "gamma multiplies the reward too. The reward has just been paid, so only the future is "
    "discounted.",
    "reward + gamma * future",
    "gamma * (reward + future)",
)
AWAY = Pitfall(
    "moves-away-from-the-target",
    "The value moves away from the target. Add alpha x (target - old value), in that order.",
    "+= alpha",
    "-= alpha",
)
RATES_SWAPPED = Pitfall(
    "alpha-and-gamma-swapped",
    "alpha and gamma have changed places. alpha comes first among the arguments, and is the share "
    "of the gap. gamma discounts the future.",
    "    future =",
    "    alpha, gamma = gamma, alpha\n    future =",
)
TWO_STEPS = Pitfall(
    "future-read-after-a-change",
    "You change the entry before you read the future. When a step leads back to the same state, "
    "that spoils the future. Work out the target first.",
    "    future =",
    "    q[state, action] *= 1 - alpha\n"
    f"    q[state, action] += alpha * (reward + gamma * {BEST} * (not terminated))\n"
    "    return\n    future =",
)
DECIMALS = Pitfall(
    "rounds-the-value",
    "You round the new value. Small corrections would then be lost, so keep every digit.",
    CHANGE,
    "= round(q[state, action] + alpha * (target - q[state, action]), 2)",
)
END_JUMPS = Pitfall(
    "terminal-step-sets-the-reward",
    "When the step terminates you set the value to the reward. The reward is then the target, but "
    "it may still be luck, so move only a share alpha of the way.",
    "    future =",
    "    alpha = 1 if terminated else alpha\n    future =",
)


@dataclass(frozen=True)
class Case:
    q: Floats
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    alpha: float
    gamma: float

    @property
    def old(self) -> float:
        return float(self.q[self.state, self.action])

    def new(self, future: float | None = None) -> float:
        """The right answer, or what it would be with another value for the next state."""
        future = self.q[self.next_state].max() if future is None else future
        target = self.reward + (0 if self.terminated else self.gamma * future)
        return float(self.old + self.alpha * (target - self.old))

    def suspects(self) -> dict[Pitfall, float]:
        """What each mistake that belongs to this kind of step would give."""
        if self.terminated:
            return {
                BOOTSTRAPS: replace(self, terminated=False).new(),
                SKIPS_THE_END: self.old,
                END_JUMPS: self.reward,
            }
        row, shrunk = self.q[self.next_state], self.q.copy()
        shrunk[self.state, self.action] *= 1 - self.alpha
        return {
            NO_FUTURE: self.new(0),
            SAME_ACTION: self.new(row[self.action]),
            ARGMAX: self.new(int(row.argmax())),
            THIS_STATE: self.new(self.q[self.state].max()),
            WHOLE_TABLE: self.new(self.q.max()),
            FROM_ZERO: self.new(max(0, row.max())),
            NO_DISCOUNT: replace(self, gamma=1).new(),
            OLD_SHARE: self.new() + self.alpha * self.old,
            NO_ALPHA: replace(self, alpha=1).new(),
            CHANGE_ALONE: self.new() - self.old,
            ALPHA_SWAPPED: replace(self, alpha=1 - self.alpha).new(),
            ROUNDS: int(self.new()),
            NOT_IN_PLACE: self.old,
            MEAN: self.new(row.mean()),
            LOWEST: self.new(row.min()),
            SLICE: self.new(self.q[self.next_state :].max()),
            OLD_DISCOUNTED: self.new(row.max() - self.old) + self.alpha * self.old,
            OLD_OUTSIDE: self.new() - (1 - self.alpha) * self.old,
            REWARD_DISCOUNTED: self.new(row.max() + self.reward) - self.alpha * self.reward,
            AWAY: 2 * self.old - self.new(),
            RATES_SWAPPED: replace(self, alpha=self.gamma, gamma=self.alpha).new(),
            TWO_STEPS: self.new(shrunk[self.next_state].max()),
            DECIMALS: float(np.round(self.new(), 2)),
        }


def check(code: Code) -> None:
    with task(1):
        _check_steps(code, _cases(terminated=False))
    with task(2):
        _check_steps(code, _cases(terminated=True))


def _check_steps(code: Code, cases: list[Case]) -> None:
    for case in cases:
        q, entry = _run(code, case), f"q[{case.state}, {case.action}]"
        situation = (
            f"q = np.array({case.q.tolist()})\nupdate(q, state={case.state}, action={case.action}, "
            f"reward={case.reward:g}, next_state={case.next_state}, terminated={case.terminated}, "
            f"alpha={case.alpha:g}, gamma={case.gamma:g})\n\n"
        )
        for changed in np.argwhere(q != case.q).tolist():
            if changed != [case.state, case.action]:
                raise Wrong(f"{situation}Only {entry} may change, but q{changed} did.")
        if not agree(found := float(q[case.state, case.action]), case.new()):
            suspects = dict.fromkeys(_explanations(code, cases), found)
            _run(code, case)  # so that the failing call is the last one
            future = (
                "" if case.terminated else f" + {case.gamma:g} x {case.q[case.next_state].max():g}"
            )
            working = f"= {case.old:g} + {case.alpha:g} x ({case.reward:g}{future} - {case.old:g})"
            expect(situation + entry, found, case.new(), working, suspects)


def _explanations(code: Code, cases: list[Case]) -> list[Pitfall]:
    """The mistakes that give the learner's number in every case. In one case, many may."""
    left = list(cases[0].suspects())
    for case in cases:
        try:
            found, gives = float(_run(code, case)[case.state, case.action]), case.suspects()
        except Exception:
            return []
        left = [pitfall for pitfall in left if agree(found, gives[pitfall])]
    return left


def _cases(terminated: bool) -> list[Case]:
    probe = Case(np.array([[2.0, 0.0], [2.0, 10.0]]), 0, 0, 1.0, 1, terminated, 0.5, 0.9)
    # A step that stays put, where the entry that changes is also the best of the next row.
    cases = [probe, replace(probe, state=1, action=1), replace(probe, reward=0.0)]
    rng = np.random.default_rng(0)
    for number in range(48):
        shape = ((3, 3), (2, 4), (4, 2), (2, 1))[number % 4]
        # Halves are easy to follow. Later come long fractions, and large and tiny values.
        unit = (2, 1000, 0.01, 1e6)[number // 12]
        highest = 20 if number < 12 else 9999
        q = rng.integers(-highest, highest if number % 3 else 0, shape) / unit
        state, next_state = rng.integers(shape[0], size=2).tolist()
        action, reward = int(rng.integers(shape[1])), int(rng.integers(-20, 41)) / unit
        alpha, gamma = rng.choice([0, 0.1, 0.37, 0.8, 1]), rng.choice([0, 0.6, 0.93, 1])
        cases.append(
            Case(q, state, action, reward, next_state, terminated, float(alpha), float(gamma))
        )
    return [*cases, replace(probe, q=np.zeros((2, 2))), replace(probe, q=np.full((2, 2), 3.0))]


def _run(code: Code, case: Case) -> Floats:
    q = case.q.copy()
    code.update(q, *astuple(case)[1:])
    return q


def pay_off(code: Code) -> rlkatas.Training:
    return rlkatas.train("taxi", your_update(code))
