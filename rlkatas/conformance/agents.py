"""The rules for agents. Most compare two runs that must be the same, bit for bit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rlkatas.conformance.probes import probes
from rlkatas.conformance.randomness import watching_global_randomness
from rlkatas.engines import can_compile
from rlkatas.failures import Failure
from rlkatas.options import EngineChoice
from rlkatas.plugins import Recipe
from rlkatas.runner.run import BadActionError, Run, policy_of
from rlkatas.runner.trainee import new_trainee
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

STEPS, PAUSES, SEED = 900, 3, 1

Trace = dict[str, Any]


class _BrokenRuleError(Exception):
    """Holds the arguments of a Failure, after its plugin."""


def agent_failures(recipe: Recipe, tables: Sequence[Table] = ()) -> Iterator[Failure]:
    """For each rule that the agent breaks, on the probes or on `tables`, the first case."""
    broken = set()
    for table in [*probes(), *tables]:
        try:
            failures = list(_failures_on(table, recipe, try_compiling="compiled" not in broken))
        except _BrokenRuleError as error:
            failures = [Failure(recipe.name, *error.args)]
        for failure in failures:
            if failure.rule not in broken:
                broken.add(failure.rule)
                yield replace(failure, plugin=f"{recipe.name}, on {table.title},")


def _failures_on(table: Table, recipe: Recipe, try_compiling: bool) -> Iterator[Failure]:
    # A subclass inherits neither promise, so it runs on the agent's own arrays.
    plain = replace(recipe, plugin=type(recipe.plugin.__name__, (recipe.plugin,), {}))
    with watching_global_randomness() as used:
        first = _trace(table, plain)
    if used:
        yield Failure(
            "", "global-randomness", "draws from its own rng alone", f"one from {used[0]}"
        )
    if found := _difference(first, _trace(table, plain)):
        yield Failure("", "seed", "the same run from the same seed", found)
        return
    if found := _difference(first, _trace(table, plain, evaluated=True)):
        yield Failure(
            "", "evaluation", "policy() to change nothing", f"that after calling it, {found}"
        )
    variants: list[tuple[str, EngineChoice, bool]] = [
        ("lists", "python", vars(recipe.plugin).get("runs_on_lists", False)),
        ("compiled", "compiled", try_compiling and can_compile(recipe.plugin)),
    ]
    for rule, engine, is_promised in variants:
        try:
            found = _difference(first, _trace(table, recipe, engine)) if is_promised else None
        except _BrokenRuleError as error:
            found = error.args[2]
        if found:
            yield Failure("", rule, "the same run as when interpreted on arrays", found)


def _trace(
    table: Table, recipe: Recipe, engine: EngineChoice = "python", evaluated: bool = False
) -> Trace:
    """Train briefly, and note everything that came of it."""
    try:
        trainee = new_trainee(recipe, table, SEED)
        run = Run(table, trainee.agent, recipe.name, trainee.env_rng, engine, check_bounds=True)
        for pause in range(1, PAUSES + 1):
            if evaluated:
                _policy(run)
            run.advance(steps=STEPS * pause // PAUSES)
    except BadActionError as error:
        expected = f"an action from 0 to {table.n_actions - 1}"
        raise _BrokenRuleError(
            "actions", expected, repr(error.action), table.describe(error.state)
        ) from error
    except RlkatasError as error:
        raise _BrokenRuleError("runs", "no error", str(error)) from error
    numbers = np.ndarray | np.generic | float | int
    trace = {f"self.{k}": np.array(v) for k, v in vars(run.agent).items() if isinstance(v, numbers)}
    return trace | {
        "the episodes' lengths": run.history.steps,
        "the episodes' returns": run.history.returns,
        "the next random number": np.array(trainee.agent_rng.random()),
        "the policy": _policy(run),
    }


def _policy(run: Run) -> Any:
    try:
        return policy_of(run.agent, run.name, run.table)
    except RlkatasError as error:
        expected = "an action per state, or states x actions probabilities"
        raise _BrokenRuleError("policy", expected, str(error)) from error


def _difference(expected: Trace, found: Trace) -> str | None:
    for name in (name for name in expected if name in found):
        one, other = expected[name], found[name]
        if one.shape != other.shape:
            return f"{name} had the shape {other.shape} instead of {one.shape}"
        unequal = (one != other) & ((one == one) | (other == other))  # NaN matches NaN
        if np.any(unequal):
            index = np.unravel_index(np.argmax(unequal), one.shape)
            where = f" at {list(map(int, index))}" if index else ""
            return f"{name}{where} was {other[index]} instead of {one[index]}"
    return None
