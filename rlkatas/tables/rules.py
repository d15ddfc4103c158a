"""The basic rules, without which an environment is not a transition table at all."""

import math
from collections.abc import Iterator, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from rlkatas.base.arrays import Flags
from rlkatas.base.options import LONGEST_EPISODE, MAX_STEPS
from rlkatas.tables.failures import Failure, failure_at
from rlkatas.tables.table import Table
from rlkatas_registry import Environment, explain

TOLERANCE = 1e-9


def size_failures(name: str, env: Environment) -> Iterator[Failure]:
    """Faults in `n_states`, `actions`, `max_steps` and `gamma`."""
    n_states, actions = getattr(env, "n_states", None), getattr(env, "actions", None)
    if not (isinstance(n_states, Integral) and int(n_states) > 0):
        yield Failure(name, "sizes", "n_states to be a whole number above 0", repr(n_states))
    is_list = isinstance(actions, Sequence) and not isinstance(actions, str)
    if not (is_list and actions and all(isinstance(action, str) for action in actions)):
        yield Failure(name, "sizes", "actions to be a tuple of names", repr(actions))
    limit: object = env.max_steps
    if limit is not None and not (
        isinstance(limit, Integral) and 0 < int(limit) <= LONGEST_EPISODE
    ):
        yield Failure(name, "sizes", f"max_steps to be {MAX_STEPS.allowed}", repr(limit))
    gamma: object = env.gamma
    if not (isinstance(gamma, Real) and 0 <= float(gamma) <= 1):
        yield Failure(name, "sizes", "gamma to be a number from 0 to 1", repr(gamma))


def start_failures(name: str, env: Environment, starts: list[Any]) -> Iterator[Failure]:
    """Faults in the start distribution."""
    for start in starts:
        match start:
            case (Real() as chance, Integral() as state):
                if 0 <= float(chance) <= 1 + TOLERANCE and 0 <= int(state) < env.n_states:
                    continue
        expected = f"(probability, state from 0 to {env.n_states - 1}) pairs"
        yield Failure(name, "starts", expected, repr(start))
        return
    if abs((total := math.fsum(chance for chance, _ in starts)) - 1) > TOLERANCE:
        yield Failure(name, "starts", "probabilities that sum to 1", f"a sum of {total:.10g}")


def unreadable_row(name: str, env: Environment, row: int, error: BaseException) -> Failure:
    """Why a row could not be stored: the rules crashed, or gave the wrong kind of thing."""
    found = explain(error)
    if found == f"{type(error).__name__}: {error}":  # raised by us, so show what we were given
        found = f"{env.outcomes(*divmod(row, len(env.actions)))!r:.200}"
    expected = "a list of Outcome(probability, whole next_state, reward, True or False)"
    return failure_at(name, env, row, "outcomes", expected, found)


def row_failures(table: Table) -> Iterator[Failure]:
    """Faults in the stored numbers: for each rule, the first row that breaks it."""

    def report(row: int, rule: str, expected: str, found: str) -> Failure:
        return failure_at(table.name, table.rules, row, rule, expected, found)

    def first(valid: Flags, values: Any, rule: str, expected: str) -> Iterator[Failure]:
        if not valid.all():
            entry = int(valid.argmin())
            yield report(table.row_of(entry), rule, expected, str(values[entry]))

    chance, next_state = table.probability, table.next_state
    if (empty := table.indptr[1:] == table.indptr[:-1]).any():
        yield report(int(empty.argmax()), "probabilities", "a sum of 1", "no outcome at all")
        return
    yield from first(chance > 0, chance, "probabilities", "none below 0")
    totals = table.by_row(np.add, chance)
    if (wrong := (totals < 1 - TOLERANCE) | (totals > 1 + TOLERANCE)).any():
        row = int(wrong.argmax())
        yield report(row, "probabilities", "a sum of 1", f"a sum of {totals[row]:.10g}")
    in_range = (next_state >= 0) & (next_state < table.n_states)
    yield from first(in_range, next_state, "next-state", f"a state from 0 to {table.n_states - 1}")
    yield from first(np.isfinite(table.reward), table.reward, "rewards", "a finite reward")
