"""Make sure that a Gymnasium environment does what its table says."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from rlkatas import Environment, RlkatasError

STEPS = 20_000  # of each kind of trial
RESETS = 500
SURPRISE = 25  # honest counts are this far off with a chance below e^-25

Result = tuple[int, float, bool]  # next state, reward, terminated


def start_distribution(name: str, env: Any) -> list[tuple[float, int]]:
    """The published start distribution, once `reset` has been seen to follow it."""
    env.reset(seed=0)
    seen = Counter(int(env.reset()[0]) for _ in range(RESETS))
    published = getattr(env.unwrapped, "initial_state_distrib", getattr(env.unwrapped, "isd", None))
    if published is None and len(seen) > 1:
        raise RlkatasError(f"{name} starts at random, but publishes no `initial_state_distrib`.")
    chances = dict.fromkeys(seen, 1.0) if published is None else dict(enumerate(published))
    for state in chances.keys() | seen.keys():
        if _is_implausible(seen[state], RESETS, chances.get(state, 0.0)):
            raise RlkatasError(
                f"reset() of {name} disagrees with its `initial_state_distrib`: it began in state "
                f"{state} in {seen[state]} of {RESETS} tries, for {chances.get(state, 0.0):.3g}."
            )
    return [(float(chance), state) for state, chance in chances.items() if chance > 0]


def audit(name: str, env: Any, rules: Environment) -> None:
    """Refuse a `step` that gives results outside the table, or at other rates."""
    # Rows with the same probabilities are also pooled, which shows a small bias sooner.
    tallies: dict[tuple[Any, ...], Counter[int]] = defaultdict(Counter)
    examples = {}
    for state, action, result in _trials(env, rules):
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
            if _is_implausible(tally[index], tally.total(), chance):
                raise RlkatasError(
                    f"{examples[key]} or rows like it: an outcome with the probability "
                    f"{chance:.3g} came up in {tally[index]} of {tally.total()} tries."
                )


def _trials(env: Any, rules: Environment) -> Iterator[tuple[int, int, Result]]:
    """Whole episodes, then one step from every row if the state can be set."""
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
    rows = range(rules.n_states * n_actions if settable else 0)
    for row in rng.sample(rows, min(len(rows), STEPS)):
        env.reset()
        env.unwrapped.s, action = divmod(row, n_actions)
        yield row // n_actions, action, step(action)[0]


def _rounded(reward: float) -> float:
    """To the digits that a float32 keeps, at any scale."""
    return float(f"{reward:.6g}")


def _is_implausible(hits: int, tries: int, chance: float) -> bool:
    """Chernoff's bound on a binomial count."""
    surprise = 0.0
    for count, expected in ((hits, chance * tries), (tries - hits, (1 - chance) * tries)):
        if count:
            surprise += count * math.log(count / expected) if expected > 0 else math.inf
    return surprise > SURPRISE
