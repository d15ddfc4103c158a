from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, suspecting, task
from rlkatas_dojo.katas.chances import DRAWS, expect_shares, fits, tally
from rlkatas_dojo.katas.epsilon_greedy.lab import your_choices

FROM_ZERO = Pitfall(
    "maximum-starts-at-0",
    "It fails when every value is negative. Your running maximum probably starts at 0, which none "
    "of them can beat. Start it at the first value, or at -inf.",
    "values.max()",
    "max(0, *values)",
)
ZERO_IS_FALSE = Pitfall(
    "action-0-read-as-false",
    "It fails when action 0 is the best. Look for a loop that skips it, or a test such as "
    "`if not best:`, which is true for action 0 as well as for None.",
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
BY_SIZE = Pitfall(
    "largest-magnitude",
    "You take the value that is furthest from 0. The highest is wanted, so the sign counts.",
    "values == values.max()",
    "abs(values) == abs(values).max()",
)
OLD_BESTS = Pitfall(
    "keeps-the-earlier-bests",
    "You draw among all the actions that were the best so far. When a higher value turns up, "
    "begin the list of ties again.",
    "values == values.max()",
    "values == np.maximum.accumulate(values)",
)
BLURRED = Pitfall(
    "close-values-treated-as-ties",
    "Values that are close, but not equal, get mixed up, as they do with added noise, rounding or "
    "a tolerance. Real values can be tiny, so compare them as they are.",
    "values == values.max()",
    "values + 5e-4 >= values.max()",
)
NEVER_THE_LAST = Pitfall(
    "never-explores-the-last-action",
    "Your random choice leaves out the last action. rng.integers(n) already stops at n - 1.",
    "integers(len(values))",
    "integers(len(values) - 1)",
)
FORBIDDEN_TIE = Pitfall(
    "forbidden-action-ties",
    "You find the best allowed value, but then draw among all the actions that have it, even "
    "forbidden ones. Apply the mask to the ties too.",
    "np.where(allowed, values, -np.inf)",
    "1.0 * (values == values[allowed].max())",
)
UNMASKED = Pitfall(
    "mask-ignored",
    "You take the best of all the actions, although it is forbidden. Only those that are True in "
    "`allowed` count.",
    "np.where(allowed, values, -np.inf)",
    "values",
)
OTHER_CHANCE = Pitfall(
    "draws-outside-rng",
    "Some of your chance comes from elsewhere, such as the random module, np.random or a "
    "generator of your own. Draw everything from the rng that is given.",
    "rng.random() <",
    "np.random.random() <",
)
OVERWRITES = Pitfall(
    "overwrites-the-values",
    "You write into `values`, and so into the agent's own table. Work on a copy, as np.where "
    "makes.",
    "    return greedy(np.where(allowed, values, -np.inf), rng)",
    "    values[~allowed] = -np.inf\n    return greedy(values, rng)",
)
AMONG_THE_TIES = Pitfall(
    "position-among-the-best",
    "You return a position in the list of best actions. The action is the item at that position.",
    "rng.choice(best)",
    "rng.integers(len(best))",
)

FEW = 30  # tries, where only one action is right


def check(code: Code) -> None:
    with task(1):
        rng = np.random.default_rng(0)
        _expect(
            code,
            "greedy",
            [1, 5, 3],
            [],
            [0, 1, 0],
            {OLD_BESTS: [0.5, 0.5, 0], AMONG_THE_TIES: [1]},
        )
        _expect(code, "greedy", [1, -9, 4], [], [0, 0, 1], {BY_SIZE: [0, 1, 0]})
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
        _expect(code, "greedy", [-2, -7, -2, -2.1, -2], [], [1 / 3, 0, 1 / 3, 0, 1 / 3])
        _expect(code, "greedy", [-1, 0, -2], [], [0, 1, 0])
        _expect(code, "greedy", [0.25, 0.75, 0.75], [], [0, 0.5, 0.5])
        _expect(code, "greedy", [-7e9, -5e9, -6e9], [], [0, 1, 0])
        with suspecting(BLURRED):
            _expect(code, "greedy", [1e-7, 2e-7, 0], [], [0, 1, 0])
        # Noise that is too faint for the case above is rounded away here, and breaks no tie.
        _expect(code, "greedy", [2e8, 1e8, 2e8], [], [0.5, 0, 0.5])
        rows = [rng.permutation(size) - rng.integers(9) for size in (1, 2, 3, 6, 6, 9)]
        for row in rows:
            _expect(code, "greedy", row, [], row == row.max())
    with task(2):
        _expect(code, "epsilon_greedy", [1, 5, 3], [0.0], [0, 1, 0], {REVERSED: [1 / 3] * 3})
        _expect(
            code,
            "epsilon_greedy",
            [1, 5, 3],
            [1.0],
            [1 / 3] * 3,
            {AVOIDS_THE_BEST: [0.5, 0, 0.5], NEVER_THE_LAST: [0.5, 0.5, 0]},
        )
        _expect(code, "epsilon_greedy", [-1, -4, -2, -3, -6], [0.5], [0.6, 0.1, 0.1, 0.1, 0.1])
        _expect(
            code,
            "epsilon_greedy",
            [2, 0, 0, 2],
            [0.2],
            [0.45, 0.05, 0.05, 0.45],
            {FIRST_WINS: [0.85, 0.05, 0.05, 0.05]},
        )
        _expect(code, "epsilon_greedy", [0.5, 0.25], [0.04], [0.98, 0.02], draws=2 * DRAWS)
        _expect(code, "epsilon_greedy", [0, 1, 2, 3, 4, 6, 5], [0.0], [0, 0, 0, 0, 0, 1, 0])
    with task(3):
        mask = [np.array([False, True, False, True])]
        _expect(
            code,
            "masked_greedy",
            [9, 2, 8, 4],
            mask,
            [0, 0, 0, 1],
            {SUB_ARRAY: [0, 1], UNMASKED: [1]},
        )
        _expect(
            code,
            "masked_greedy",
            [-1, -2, -3, -4],
            mask,
            [0, 1, 0, 0],
            {TIMES_THE_MASK: [0.5, 0, 0.5]},
        )
        _expect(
            code,
            "masked_greedy",
            [3, 3, 7, 3],
            mask,
            [0, 0.5, 0, 0.5],
            {FIRST_WINS: [0, 1], FORBIDDEN_TIE: [1 / 3, 1 / 3, 0, 1 / 3]},
        )
        # No number, however low, can stand in for a forbidden action; nor can the row's lowest.
        _expect(code, "masked_greedy", [5, -3e12, 0, -2e12], mask, [0, 0, 0, 1])
        _expect(code, "masked_greedy", [4, 2, -6], [np.array([False, False, True])], [0, 0, 1])
        _expect(code, "masked_greedy", [0, -2, 0], [np.array([True, True, False])], [1, 0, 0])
        _expect(code, "masked_greedy", [0.3, 0.4, 0.2], [np.ones(3, bool)], [0, 1, 0])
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
    draws: int = DRAWS,
) -> None:
    values, call = np.array(row, float), getattr(code, function)
    given = deepcopy(more)
    counts = tally(code, lambda rng: call(values, *given, rng), FEW, OTHER_CHANCE)
    if max(shares) < 1 or not fits(counts, shares):
        counts = tally(code, lambda rng: call(values, *given, rng), draws, OTHER_CHANCE)
    if not np.array_equal(given, more):
        raise Wrong(f"{function}() changed `allowed`, which its caller still needs. Use a copy.")
    if not np.array_equal(values, row):
        raise Wrong(
            f"{function}() changed `values`, which is a row of the agent's table.", OVERWRITES
        )
    matching = (pitfall for pitfall, gives in (suspects or {}).items() if fits(counts, gives))
    expect_shares(code.last_call, counts, [float(share) for share in shares], next(matching, None))


def pay_off(code: Code) -> list[str]:
    lines = ["A taxi learned for 400 episodes, with your code choosing every action."]
    for epsilon in (0.02, 0.1, 0.3):
        run = rlkatas.train("taxi", your_choices(code), {}, {"epsilon": epsilon}, episodes=400)
        late = run.history.returns[-50:].mean()
        lines.append(f"  epsilon {epsilon:<4}   mean return of the last 50 episodes {late:7.1f}")
    return [*lines, "Random actions are how it finds things out, and each one has its price."]
