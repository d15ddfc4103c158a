from itertools import product

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, expect, flag, real, task
from rlkatas_dojo.katas.seven_disks.lab import your_settings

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
FULL_PRIZE = Pitfall(
    "prize-not-discounted",
    "The prize counts in full. It is paid on the last move, so it is multiplied by gamma once for "
    "each move before that.",
    "return value",
    "return value + 100 * (1 - gamma ** (moves - 1))",
)
LATE_PRIZE = Pitfall(
    "prize-discounted-once-too-often",
    "The prize is discounted once too often. The first move counts in full, so the last one's "
    "power of gamma is moves - 1.",
    "value = 100.0",
    "value = 100.0 * gamma",
)
FULL_COSTS = Pitfall(
    "costs-not-discounted",
    "The moves' costs count in full. Each is discounted too, by gamma once for each move before "
    "it.",
    "return value",
    "return 100 * gamma ** (moves - 1) - (moves - 1)",
)
TIE = Pitfall(
    "tie-counts-as-higher",
    "You answer True although the two values are the same float. A tie gives the agent nothing to "
    "choose by, so the shorter route must be strictly higher.",
    ") > route",
    ") >= route",
)
TOLERANT = Pitfall(
    "compares-with-a-tolerance",
    "You answer False although the shorter route's float is higher. Q-learning sees any "
    "difference, however small, so compare with > and no tolerance.",
    "> route_value(moves + 1, gamma)",
    "> route_value(moves + 1, gamma) + 1e-9",
)

MOVES, BUDGET = 2**7 - 1, 2_000_000


def check(code: Code) -> None:
    with task(1):
        for gamma, moves in product((0.5, 0.618, 0.9, 1.0, 0.0, 0.9999), (4, 2, 1, 7, 15, MOVES)):
            found = real(code.route_value(moves, gamma), code.last_call)
            prize = 100 * gamma ** (moves - 1)
            working = f"-1 on each move but the last, which adds 100 x {gamma:g}^{moves - 1}"
            expect(
                code.last_call,
                found,
                _value(moves, gamma),
                working,
                {
                    ONE_TOO_MANY: _value(moves + 1, gamma),
                    FULL_PRIZE: _value(moves, gamma) - prize + 100,
                    LATE_PRIZE: _value(moves, gamma) - prize * (1 - gamma),
                    FULL_COSTS: prize - (moves - 1),
                },
            )
    with task(2):
        # Each case is far from the edge, where the answer would depend on the order of the sums.
        for moves, gamma in (
            (3, 0.5),
            (63, 0.618),
            (MOVES, 0.618),
            (MOVES, 0.9),
            (MOVES, 1.0),
            (40, 0.1),
            (400, 0.8),
            (1, 0.0),
            (2, 0.0),
            (1, 1.0),
            (250, 0.9),
            (69, 0.618),
        ):
            tells = flag(code.can_tell(moves, gamma), code.last_call)
            short, long = _value(moves, gamma), _value(moves + 1, gamma)
            suspects = (
                {TIE: True} if short == long else {TOLERANT: False} if short - long < 1e-6 else {}
            )
            expect(
                code.last_call,
                tells,
                short > long,
                f"the values are {short!r} and {long!r}",
                suspects,
            )
    with task(3):
        _check_settings(code)


def _check_settings(code: Code) -> None:
    params, limit = your_settings(code)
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


def pay_off(code: Code) -> rlkatas.Training:
    params, limit = your_settings(code)
    return rlkatas.train(
        "hanoi", "q-learning", {"disks": 7}, params, max_steps=limit, budget=BUDGET
    )
