from itertools import product
from typing import Any

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, expect, flag, real, show

ONE_TOO_MANY = Pitfall(
    "one-move-too-many",
    "You count a cost for every move, and then the prize. The last move pays 100 instead of -1.",
    "range(moves - 1)",
    "range(moves)",
)
SHORT_LIMIT = Pitfall(
    "step-limit-too-short",
    "Every episode is cut off before the tower can be finished, so the prize is never seen. "
    "Raise max_steps well above the length of the shortest solution.",
    '"max_steps": 400',
    '"max_steps": 99',
)
ERASED = Pitfall(
    "discount-erases-the-goal",
    "The prize is discounted so often that it is lost in rounding, and near the start all moves "
    "tie. No amount of training can mend that. Bring gamma nearer to 1.",
    '"gamma": 1.0',
    '"gamma": 0.618',
)

MOVES, BUDGET = 2**7 - 1, 2_000_000


def check(code: Code) -> None:
    for gamma, moves in product((0.5, 0.618, 0.9, 1.0), (2, 1, 4, 7, 15, MOVES)):
        found = real(code.route_value(moves, gamma), code.last_call)
        working = f"-1 on each move but the last, which adds 100 x {gamma:g}^{moves - 1}"
        expect(
            code.last_call,
            found,
            _value(moves, gamma),
            working,
            {ONE_TOO_MANY: _value(moves + 1, gamma)},
        )
    # Each case is far from the edge, where the answer would depend on the order of the sums.
    for moves, gamma in (
        (3, 0.5),
        (63, 0.618),
        (MOVES, 0.618),
        (MOVES, 0.9),
        (MOVES, 1.0),
        (40, 0.1),
        (400, 0.8),
    ):
        tells = flag(code.can_tell(moves, gamma), code.last_call)
        short, long = _value(moves, gamma), _value(moves + 1, gamma)
        expect(code.last_call, tells, short > long, f"the values are {short!r} and {long!r}")
    params, limit = _settings(code)
    if limit < MOVES:
        raise Wrong(
            f"max_steps is {limit}, but seven disks need 2^7 - 1 = {MOVES} moves.", SHORT_LIMIT
        )
    gamma = real(params.get("gamma", 1), "gamma")
    if 0 <= gamma < 1 and _value(MOVES, gamma) == _value(MOVES + 1, gamma):
        both = f"routes of {MOVES} and {MOVES + 1} moves are both worth {_value(MOVES, gamma)!r}"
        raise Wrong(f"At gamma {gamma:g}, {both}.", ERASED)
    try:
        training = pay_off(code)
    except rlkatas.RlkatasError as error:
        raise Wrong(f"In settings(): {error}") from None
    if not training.optimal:
        raise Wrong(
            f"After {training.steps:,} steps: {training.score}\nThe settings could work, but they "
            "learn too slowly. Try a max_steps several times the shortest solution, a higher alpha "
            "or less epsilon."
        )


def _value(moves: int, gamma: float) -> float:
    return 100.0 if moves == 1 else -1 + gamma * _value(moves - 1, gamma)


def _settings(code: Code) -> tuple[dict[str, Any], int]:
    params = code.settings()
    if not isinstance(params, dict) or "max_steps" not in params:
        raise Wrong(f"settings() must be a dict that includes max_steps, not {show(params)}.")
    params = dict(params)
    return params, int(real(params.pop("max_steps"), "max_steps"))


def pay_off(code: Code) -> rlkatas.Training:
    params, limit = _settings(code)
    return rlkatas.train(
        "hanoi", "q-learning", {"disks": 7}, params, max_steps=limit, budget=BUDGET
    )
