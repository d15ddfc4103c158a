"""A broken rule of the plugin contract, as the table builder and `check` report it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from rlkatas_registry import Environment, RlkatasError


@dataclass(frozen=True)
class Failure:
    """Which plugin broke which rule, where, and how."""

    plugin: str
    rule: str
    expected: str
    found: str
    state: str | None = None
    action: str | None = None

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.state, self.action]))
        where = f" in {place}" if place else ""
        found = f"this: {self.found}" if self.found.startswith("The ") else self.found
        return (
            f"{self.plugin} breaks the rule '{self.rule}'{where}: "
            f"expected {self.expected}, found {found.rstrip('.')}."
        )


class BrokenTableError(RlkatasError):
    """An environment whose rules do not make a transition table."""

    def __init__(self, failures: Sequence[Failure]) -> None:
        super().__init__(failures)
        self.failures = failures

    def __str__(self) -> str:
        return str(self.failures[0])


def state_in_words(env: Environment | None, state: int) -> str:
    """As in "state 7 (row 1, column 3)", even if the environment cannot describe it."""
    plain = f"state {env.states[state] if env and hasattr(env, 'natural') else state}"  # type: ignore[attr-defined]
    with suppress(Exception):  # `check` reports a describe() that crashes
        if env and (words := env.describe(int(state))) != plain:
            return f"{plain} ({words})"
    return plain


def failure_at(
    name: str, env: Environment, row: int, rule: str, expected: str, found: str
) -> Failure:
    """A failure in the table's row number `row`."""
    state, action = divmod(int(row), len(env.actions))
    where = state_in_words(env, state), f"action {action} ({env.actions[action]})"
    return Failure(name, rule, expected, found, *where)
