from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import rlkatas
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Pitfall, Wrong, suspecting
from rlkatas_dojo.katas.chances import DRAWS, expect_shares, fits, tally

FROM_ZERO = Pitfall(
    "maximum-starts-at-0",
    "It fails when every value is negative. Your running maximum probably starts at 0, which none "
    "of them can beat. Start it at the first value, or at -inf.",
    "values.max()",
    "max(0, *values)",
)
ZERO_IS_FALSE = Pitfall(
    "action-0-read-as-false",
    "It fails when action 0 is the best. A test such as `if not best:` is true for action 0 as "
    "well as for None. Test with `is None`.",
    "int(rng.choice(best))",
    "int(rng.choice(best)) or len(values) - 1",
)
FIRST_WINS = Pitfall(
    "ties-go-to-the-first",
    "Ties always go to the first action, as they do with argmax. On a new table of zeros the agent "
    "would only ever try action 0. Collect all the best actions, and draw one.",
    "rng.choice(best)",
    "best[0]",
)
LAST_WINS = Pitfall(
    "ties-go-to-the-last",
    "Ties always go to the last action. Collect all the best actions, and draw one.",
    "rng.choice(best)",
    "best[-1]",
)
COIN_FLIPS = Pitfall(
    "ties-by-coin-flips",
    "A coin flip at each tie favours the later actions: the last wins half of the time. Collect "
    "all the best actions, and draw once.",
    "rng.choice(best)",
    "best[max(len(best) - rng.geometric(0.5), 0)]",
)
REVERSED = Pitfall(
    "epsilon-reversed",
    "Epsilon is the wrong way round: at 0 you act at random. It is the chance of exploring, so "
    "explore when rng.random() < epsilon.",
    "< epsilon",
    "> epsilon",
)
AVOIDS_THE_BEST = Pitfall(
    "explores-only-the-others",
    "Your random choice leaves out the best action. It should be among all of them.",
    "rng.integers(len(values))",
    "rng.choice(np.flatnonzero(values < values.max()))",
)
SUB_ARRAY = Pitfall(
    "index-into-the-masked-array",
    "You return a position in the shorter array of allowed values, and that is not an action. Map "
    "it back, or keep the row at full length with -inf for what is forbidden.",
    "np.where(allowed, values, -np.inf)",
    "values[allowed]",
)
TIMES_THE_MASK = Pitfall(
    "mask-by-multiplying",
    "Forbidden actions count as 0, which beats any negative value. Make them -inf instead.",
    "np.where(allowed, values, -np.inf)",
    "values * allowed",
)

FEW = 30  # tries, where only one action is right


def check(code: Code) -> None:
    rng = np.random.default_rng(0)
    _expect(code, "greedy", [1, 5, 3], [], [0, 1, 0])
    with suspecting(FROM_ZERO):
        _expect(code, "greedy", [-3, -1], [], [0, 1])
    with suspecting(ZERO_IS_FALSE):
        _expect(code, "greedy", [5, 1], [], [1, 0])
    unfair: dict[Pitfall, Sequence[float]] = {
        FIRST_WINS: [1, 0, 0, 0],
        LAST_WINS: [0, 0, 0, 1],
        COIN_FLIPS: [1 / 8, 1 / 8, 1 / 4, 1 / 2],
    }
    _expect(code, "greedy", [0, 0, 0, 0], [], [1 / 4] * 4, unfair)
    _expect(code, "greedy", [-2, -7, -2, -2.001, -2], [], [1 / 3, 0, 1 / 3, 0, 1 / 3])
    rows = [rng.permutation(size) - rng.integers(9) for size in (1, 2, 3, 6, 6, 9)]
    for row in rows:
        _expect(code, "greedy", row, [], row == row.max())

    _expect(code, "epsilon_greedy", [1, 5, 3], [0.0], [0, 1, 0], {REVERSED: [1 / 3] * 3})
    _expect(code, "epsilon_greedy", [1, 5, 3], [1.0], [1 / 3] * 3, {AVOIDS_THE_BEST: [0.5, 0, 0.5]})
    _expect(code, "epsilon_greedy", [-1, -4, -2, -3, -6], [0.5], [0.6, 0.1, 0.1, 0.1, 0.1])
    _expect(
        code,
        "epsilon_greedy",
        [2, 0, 0, 2],
        [0.2],
        [0.45, 0.05, 0.05, 0.45],
        {FIRST_WINS: [0.85, 0.05, 0.05, 0.05]},
    )

    mask = [np.array([False, True, False, True])]
    _expect(code, "masked_greedy", [9, 2, 8, 4], mask, [0, 0, 0, 1], {SUB_ARRAY: [0, 1]})
    _expect(
        code, "masked_greedy", [-1, -2, -3, -4], mask, [0, 1, 0, 0], {TIMES_THE_MASK: [0.5, 0, 0.5]}
    )
    _expect(code, "masked_greedy", [3, 3, 7, 3], mask, [0, 0.5, 0, 0.5], {FIRST_WINS: [0, 1]})
    for row in rows[2:]:
        allowed = rng.permutation(len(row)) < 2
        _expect(code, "masked_greedy", row, [allowed], row == row[allowed].max())


def _expect(
    code: Code,
    function: str,
    row: Any,
    more: list[Any],
    shares: Any,
    suspects: Mapping[Pitfall, Sequence[float]] | None = None,
) -> None:
    values, call = np.array(row, float), getattr(code, function)
    draws = FEW if max(shares) == 1 and not suspects else DRAWS
    counts = tally(code, lambda rng: call(values, *more, rng), draws)
    if not np.array_equal(values, row):
        raise Wrong(
            f"{function}() changed `values`, which is a row of the agent's table. Use a copy."
        )
    matching = (pitfall for pitfall, gives in (suspects or {}).items() if fits(counts, gives))
    expect_shares(code.last_call, counts, [float(share) for share in shares], next(matching, None))


def pay_off(code: Code) -> rlkatas.Training:
    class YourChoices(QLearning):
        def act(self, state: int) -> int:
            return int(code.epsilon_greedy(self.q[state], self.epsilon, self.rng))

    return rlkatas.train("taxi", YourChoices, {}, {"epsilon": 0.1})
