"""Read an environment's legal actions and reward noise, which most environments do not have."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rlkatas.base.arrays import Flags, Floats
from rlkatas.tables.failures import BrokenTableError, Failure, state_in_words
from rlkatas_registry import Environment, explain, overrides


def legal_numbers(env: Environment, state: Any) -> list[int]:
    """The numbers of the state's legal actions, which may be given by number or by name."""
    names, given = env.actions, env.legal_actions(state)
    if given is None:
        return list(range(len(names)))
    found = [names.index(action) if isinstance(action, str) else action for action in given]
    if any(
        isinstance(action, bool | np.bool_) or action not in range(len(names)) for action in found
    ):
        raise ValueError(
            f"legal_actions gave {found!r:.80}, not actions from 0 to {len(names) - 1}"
        )
    return [int(action) for action in found]


def read_legal(env: Environment, name: str) -> Flags | None:
    """States x actions, or None if the environment does not restrict its actions."""
    if type(env).legal_actions is Environment.legal_actions:
        return None
    legal = np.ones((env.n_states, len(env.actions)), bool)
    with _reading(env, name, "legal-actions", "a list of actions") as states:
        for state in states:
            if env.legal_actions(state) is not None:
                legal[state] = False
                legal[state, legal_numbers(env, state)] = True
    return None if legal.all() else legal


def read_noise(env: Environment, name: str, legal: Flags | None) -> Floats | None:
    """A standard deviation for each row, or None if they are all 0."""
    if not overrides(env, "reward_noise"):
        return None
    noise = np.zeros((env.n_states, len(env.actions)))
    with _reading(env, name, "reward-noise", "a finite standard deviation of at least 0") as states:
        for state in states:
            for action in range(len(env.actions)):
                if legal is None or legal[state, action]:
                    noise[state, action] = deviation = env.reward_noise(state, action)
                    if not 0 <= deviation < np.inf:
                        raise ValueError(f"reward_noise gave {deviation!r} for action {action}")
    return noise.ravel() if noise.any() else None


@contextmanager
def _reading(env: Environment, name: str, rule: str, expected: str) -> Iterator[Iterator[int]]:
    """The states in turn. A crash becomes a failure in the state that was being read."""
    states = iter(range(env.n_states))
    try:
        yield states
    except (Exception, SystemExit) as error:
        where = state_in_words(env, next(states, env.n_states) - 1)
        raise BrokenTableError([Failure(name, rule, expected, explain(error), where)]) from error
