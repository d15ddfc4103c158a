"""The rules for environments, beyond the basic ones that building a table enforces."""

import json
from collections.abc import Iterator

import numpy as np

from rlkatas.conformance.randomness import watching_global_randomness
from rlkatas.conformance.reference import Reference, differences, in_words
from rlkatas.engines import can_compile
from rlkatas.plugins.building import tabulate
from rlkatas.plugins.legality import legal_numbers
from rlkatas.plugins.recipes import Recipe
from rlkatas.solver import graph
from rlkatas.tables.failures import BrokenTableError, Failure, failure_at
from rlkatas.tables.table import Table
from rlkatas_registry import (
    PluginCrashError,
    RlkatasError,
    explain,
    natural_of,
    overrides,
    placement_of,
)

MOST_STATES = 20_000  # to render, and to ask again in another order; beyond it, an even sample
COLUMNS = ("indptr", "probability", "next_state", "reward", "terminated", "penalty")


def environment_failures(
    recipe: Recipe,
    reference: Reference | None = None,
    fingerprint: str | None = None,
    gamma: float | None = None,
) -> Iterator[Failure | str]:
    """For each rule that the environment breaks, the first place where it does. Text is a note."""
    name = recipe.name
    try:
        with watching_global_randomness() as used:
            table = tabulate(recipe.environment(), name, recipe.params)
        if used:
            yield Failure(
                name, "global-randomness", "rules that draw nothing", f"a draw from {used[0]}"
            )
        yield from _repeatable(recipe, table)
    except BrokenTableError as error:
        yield from error.failures
        return
    except RlkatasError as error:
        if recipe.params and not isinstance(error, PluginCrashError):
            raise  # the fault is in what the user gave, such as a map
        yield Failure(name, "builds", "an environment", str(error))
        return
    if (table.gamma if gamma is None else gamma) == 1:
        yield from _reachable_end(table)
    yield from _rendering(table)
    yield from _layout(table)
    yield from _drawing(table)
    yield from _compiled(table)
    if reference is not None:
        yield from _reference(table, reference)
    if fingerprint is not None and fingerprint.strip().lower() != table.fingerprint:
        yield Failure(name, "fingerprint", fingerprint, table.fingerprint)


def _repeatable(recipe: Recipe, table: Table) -> Iterator[Failure]:
    """Ask again: backwards, forwards, and of a new instance."""
    env = table.rules
    for state in reversed(_sample(table)):
        for action in reversed(legal_numbers(env, state)):
            row = state * table.n_actions + action
            try:
                again = [tuple(outcome) for outcome in env.outcomes(state, action) if outcome[0]]
            except Exception as error:
                yield failure_at(
                    table.name, env, row, "repeatable", "an answer again", explain(error)
                )
                return
            if again != (first := table.row(state, action)):
                expected = f"the same answer as before, {in_words(first)}"
                yield failure_at(table.name, env, row, "repeatable", expected, in_words(again))
                return
    for asked in (natural_of(env), recipe.environment()):
        if failure := _departure(table, tabulate(asked, table.name, {}), "repeatable"):
            yield failure
            return


def _reachable_end(table: Table) -> Iterator[Failure]:
    steps = graph.distances_to(table, table.terminated)
    if table.max_steps is None:  # then an episode that strays into a trap never ends
        stuck = np.flatnonzero(graph.reachable(table) & np.isinf(steps))
    else:
        stuck = table.start_state[steps[table.start_state] > table.max_steps]
    if stuck.size:
        within = f" within the limit of {table.max_steps} steps" if table.max_steps else ""
        needed = steps[stuck[0]]
        found = "none" if np.isinf(needed) else f"that the shortest takes {needed:.0f}"
        expected = f"a way to a terminating outcome{within}"
        if np.isinf(needed):
            expected += ", or a gamma below 1 if the task is meant to go on for ever"
        yield Failure(table.name, "reachable-end", expected, found, table.describe(stuck[0]))


def _rendering(table: Table) -> Iterator[Failure]:
    for state in _sample(table):
        for method in (table.rules.describe, table.rules.render):
            try:
                text: object = method(state)
                found = None if isinstance(text, str) and text.strip() else repr(text)
            except Exception as error:
                found = explain(error)
            if found:
                expected = f"{method.__name__}() to give text"
                yield Failure(table.name, "rendering", expected, found, table.describe(state))
                return
    for key, action in table.rules.keys.items():
        if action not in range(table.n_actions):
            yield Failure(
                table.name, "rendering", f"the key {key!r} to name an action", repr(action)
            )


def _layout(table: Table) -> Iterator[Failure]:
    try:
        if placement := placement_of(table.rules):
            json.dumps(placement.summary(), allow_nan=False)
            if placement.layout.kind == "grid":
                _ = placement.extent
    except Exception as error:
        yield Failure(
            table.name, "layout", "plain data that can be drawn", explain(error).rstrip(".")
        )


def _drawing(table: Table) -> Iterator[Failure]:
    env, start = table.rules, int(table.start_state[0])
    if not (overrides(env, "draw") or overrides(env, "draw_values")):
        return
    from matplotlib.figure import Figure

    try:
        for state in (start, table.n_states - 1):
            env.draw(Figure(layout="constrained").subplots(), state)
        values, policy = (
            np.linspace(0, 1, table.n_states),
            np.arange(table.n_states) % table.n_actions,
        )
        env.draw_values(Figure(layout="constrained"), values, policy, [start])
    except Exception as error:
        yield Failure(table.name, "drawing", "draw() and draw_values() to run", explain(error))


def _compiled(table: Table) -> Iterator[Failure | str]:
    if can_compile(type(table.rules)):
        try:
            compiled = tabulate(table.rules, table.name, {}, "compiled")
        except RlkatasError as error:
            yield Failure(table.name, "compiled", "rules that numba can run", str(error))
        else:
            if failure := _departure(table, compiled, "compiled"):
                is_rounding = (
                    table.fingerprint == compiled.fingerprint
                    and (table.penalty == compiled.penalty).all()
                )
                yield (
                    f"Compiled, {table.name} rounds differently in the last digits."
                    if is_rounding
                    else failure
                )


def _reference(table: Table, reference: Reference) -> Iterator[Failure]:
    if wrong := list(differences(table, reference)):
        first, more = wrong[0], f" (and {len(wrong) - 1:,} more rows differ)" if wrong[1:] else ""
        row, found = first.state * table.n_actions + first.action, in_words(first.found) + more
        yield failure_at(table.name, table.rules, row, "reference", in_words(first.expected), found)


def _departure(table: Table, other: Table, rule: str) -> Failure | None:
    """Where two tables that should be equal bit for bit are not."""
    if (table.n_states, table.n_actions) != (other.n_states, other.n_actions):
        return Failure(table.name, rule, repr(table), repr(other))
    for extra in ("legal", "noise"):
        if not np.array_equal(getattr(table, extra), getattr(other, extra)):
            return Failure(table.name, rule, "the same legal actions and reward noise", "others")
    for column in COLUMNS:
        if (unequal := np.flatnonzero(getattr(table, column) != getattr(other, column))).size:
            entry = int(unequal[0])
            row = entry - 1 if column == "indptr" else table.row_of(entry)
            answers = [in_words(t.row(*divmod(row, table.n_actions))) for t in (table, other)]
            if column == "penalty":
                answers = [f"is_penalty() to be {t.penalty[entry]}" for t in (table, other)]
            return failure_at(table.name, table.rules, row, rule, *answers)
    starts = [
        list(zip(t.start_probability.tolist(), t.start_state.tolist(), strict=True))
        for t in (table, other)
    ]
    if starts[0] != starts[1]:
        return Failure(table.name, rule, f"the starts {starts[0]!s:.100}", f"{starts[1]!s:.100}")
    return None


def _sample(table: Table) -> range:
    return range(0, table.n_states, -(-table.n_states // MOST_STATES))
