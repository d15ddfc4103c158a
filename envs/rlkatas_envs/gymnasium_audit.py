"""Make sure that a Gymnasium environment does what its table says."""

import itertools
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from rlkatas import Environment, RlkatasError

STEPS = 20_000  # of each kind of trial
SURPRISE = 25  # honest counts are this far off with a chance below e^-25

Result = tuple[int, float, bool]  # next state, reward, terminated


def audit(name: str, env: Any, rules: Environment, in_play: set[int]) -> None:
    """Refuse a `step` that gives results outside the table, or at other rates."""
    # Rows with the same probabilities are also pooled, which shows a small bias sooner.
    tallies: dict[tuple[Any, ...], Counter[int]] = defaultdict(Counter)
    examples = {}
    for state, action, result in _trials(env, rules, in_play):
        row: dict[Result, float] = defaultdict(float)
        for probability, next_state, reward, terminated in rules.outcomes(state, action):
            row[next_state, _rounded(reward), terminated] += probability
        where = f"step() of {name} disagrees with its table P in state {state}, action {action}"
        if not row.get(result):
            raise RlkatasError(
                f"{where}: it gave (next state, reward, terminated) = {result}, but P allows "
                f"{list(row)}. It may keep state that P lacks, so exact scores would be wrong."
            )
        for pool in ((state, action), None):
            tallies[pool, *row.values()][list(row).index(result)] += 1
            examples[pool, *row.values()] = where
    for key, tally in tallies.items():
        for index, chance in enumerate(key[1:]):
            if is_implausible(tally[index], tally.total(), chance):
                raise RlkatasError(
                    f"{examples[key]} or rows like it: an outcome with the probability "
                    f"{chance:.3g} came up in {tally[index]} of {tally.total()} tries."
                )


def _trials(env: Any, rules: Environment, in_play: set[int]) -> Iterator[tuple[int, int, Result]]:
    """Whole episodes, then one step from every row in play if the state can be set."""
    rng, n_actions = random.Random(0), len(rules.actions)

    def step(action: int) -> tuple[Result, bool]:
        next_state, reward, terminated, truncated, _ = env.step(action)
        return (int(next_state), _rounded(reward), bool(terminated)), terminated or truncated

    state, settable = int(env.reset(seed=0)[0]), True
    for _ in range(STEPS):
        settable = settable and getattr(env.unwrapped, "s", None) == state
        result, over = step(action := rng.randrange(n_actions))
        yield state, action, result
        state = int(env.reset()[0]) if over else result[0]
    rows = list(itertools.product(sorted(in_play), range(n_actions))) if settable else []
    for state, action in rng.sample(rows, min(len(rows), STEPS)):
        env.reset()
        env.unwrapped.s = state
        yield state, action, step(action)[0]


def _rounded(reward: float) -> float:
    """To the digits that a float32 keeps, at any scale."""
    return float(f"{reward:.6g}")


def is_implausible(hits: int, tries: int, chance: float) -> bool:
    """Chernoff's bound on a binomial count."""
    surprise = 0.0
    for count, expected in ((hits, chance * tries), (tries - hits, (1 - chance) * tries)):
        if count:
            surprise += count * math.log(count / expected) if expected > 0 else math.inf
    return surprise > SURPRISE
