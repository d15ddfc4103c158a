"""Where a Gymnasium environment's episodes begin: as it publishes, or as `reset` is seen to."""

import math
import warnings
from collections import Counter
from typing import Any

from rlkatas import RlkatasError, RlkatasWarning
from rlkatas_envs.gymnasium_audit import is_implausible
from rlkatas_envs.gymnasium_rows import distribution

RESETS_TO_CHECK, RESETS_TO_ESTIMATE = 500, 20_000
DEVIATIONS = 4.5  # a count is further than this from its mean about once in 150,000


def start_distribution(name: str, env: Any, published: Any) -> list[tuple[float, int]]:
    """(probability, state) pairs. A published distribution is checked against `reset`."""
    chances = _estimated(name, env) if published is None else _checked(name, env, published)
    return [(chance, state) for state, chance in sorted(chances.items()) if chance > 0]


def _sample(env: Any, resets: int) -> Counter[int]:
    env.reset(seed=0)
    return Counter(int(env.reset()[0]) for _ in range(resets))


def _checked(name: str, env: Any, published: Any) -> dict[int, float]:
    listed = distribution(list(map(float, published)), f"`initial_state_distrib` of {name}")
    chances, seen = dict(enumerate(listed)), _sample(env, RESETS_TO_CHECK)
    for state in chances.keys() | seen.keys():
        if is_implausible(seen[state], seen.total(), chance := chances.get(state, 0.0)):
            raise RlkatasError(
                f"reset() of {name} disagrees with its `initial_state_distrib`: it began in state "
                f"{state} in {seen[state]} of {seen.total()} tries, for {chance:.3g}."
            )
    return chances


def _estimated(name: str, env: Any) -> dict[int, float]:
    """People write equal chances or round ones, so the simplest that fit the counts are taken."""
    seen = _sample(env, RESETS_TO_ESTIMATE)
    shares = {state: count / seen.total() for state, count in seen.items()}
    guesses = [dict.fromkeys(seen, 1 / len(seen))] + [
        {state: round(share * parts) / parts for state, share in shares.items()}
        for parts in range(2, 21)
    ]
    chances = next((guess for guess in guesses if _fits(guess, shares)), shares)
    if len(chances) > 1:
        listed = ", ".join(f"{s} with {p:.4g}" for s, p in sorted(chances.items())[:6])
        warnings.warn(
            f"The {len(chances):,} starts of {name} were found by sampling reset() "
            f"{seen.total():,} times: state {listed}{', ...' * (len(chances) > 6)}. Give it an "
            "`initial_state_distrib` to make the scores certain.",
            RlkatasWarning,
            stacklevel=2,
        )
    return chances


def _fits(chances: dict[int, float], shares: dict[int, float]) -> bool:
    return math.isclose(sum(chances.values()), 1) and all(
        abs(shares[state] - p) <= DEVIATIONS * math.sqrt(p * (1 - p) / RESETS_TO_ESTIMATE)
        for state, p in chances.items()
    )
