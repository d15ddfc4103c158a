from dataclasses import astuple, dataclass, replace

import numpy as np

import rlkatas
from rlkatas import Floats
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Pitfall, Wrong, agree, expect, show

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
    "You set the value to the target. Move only a share alpha of the way, on terminal steps too.",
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
        row = self.q[self.next_state]
        return {
            BOOTSTRAPS: replace(self, terminated=False).new(),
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
            SKIPS_THE_END: self.old if self.terminated else self.new(),
        }


def check(code: Code) -> None:
    results = [(case, _run(code, case)) for case in _cases()]
    found = {id(case): float(q[case.state, case.action]) for case, q in results}
    for case, q in results:
        situation = (
            f"q = {show(case.q)}\nupdate(q, state={case.state}, action={case.action}, "
            f"reward={case.reward:g}, next_state={case.next_state}, terminated={case.terminated}, "
            f"alpha={case.alpha:g}, gamma={case.gamma:g})\n\n"
        )
        entry = f"q[{case.state}, {case.action}]"
        for changed in np.argwhere(q != case.q).tolist():
            if changed != [case.state, case.action]:
                raise Wrong(f"{situation}Only {entry} may change, but q{changed} did.")
        if not agree(found[id(case)], case.new()):
            # Two mistakes can give the same number here. Prefer the one that explains most cases.
            fits = [(c.suspects(), found[id(c)]) for c, _ in results]
            ranked = sorted(
                case.suspects().items(), key=lambda s: -sum(agree(g[s[0]], f) for g, f in fits)
            )
            future = (
                "" if case.terminated else f" + {case.gamma:g} x {case.q[case.next_state].max():g}"
            )
            working = f"= {case.old:g} + {case.alpha:g} x ({case.reward:g}{future} - {case.old:g})"
            expect(situation + entry, found[id(case)], case.new(), working, dict(ranked))


def _cases() -> list[Case]:
    probe = Case(np.array([[2.0, 0.0], [2.0, 10.0]]), 0, 0, 1.0, 1, False, 0.5, 0.9)
    cases, rng = [probe, replace(probe, terminated=True)], np.random.default_rng(0)
    for number in range(60):
        q = rng.integers(-20, 20 if number % 3 else 0, (3, 3)) / 2
        state, action, next_state = rng.integers(3, size=3).tolist()
        alpha, gamma = rng.choice([0.1, 0.25, 0.8, 1.0]), rng.choice([0.0, 0.6, 0.9, 1.0])
        reward = float(rng.integers(-10, 21))
        cases.append(
            Case(q, state, action, reward, next_state, number % 4 == 3, float(alpha), float(gamma))
        )
    return cases


def _run(code: Code, case: Case) -> Floats:
    q = case.q.copy()
    code.update(q, *astuple(case)[1:])
    return q


def pay_off(code: Code) -> rlkatas.Training:
    class YourUpdate(QLearning):
        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            code.update(self.q, state, action, reward, next_state, terminated, 1.0, self.gamma)

    return rlkatas.train("taxi", YourUpdate)
