"""The rules for agents. Most compare two runs that must be the same, bit for bit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rlkatas.conformance.probes import probes
from rlkatas.conformance.randomness import watching_global_randomness
from rlkatas.engines import Mode, can_compile
from rlkatas.engines.program import is_helper
from rlkatas.plugins.recipes import Recipe
from rlkatas.runner.run import BadActionError, Run, policy_of
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas.tables.failures import Failure
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

STEPS, PAUSES, SEED = 900, 3, 1
ROUNDING = 1e-12  # of an array's largest number

Trace = dict[str, Any]


class _BrokenRuleError(Exception):
    """Holds the arguments of a Failure, after its plugin."""


def agent_failures(recipe: Recipe, tables: Sequence[Table] = ()) -> Iterator[Failure | str]:
    """For each rule that the agent breaks, on the probes or on `tables`, the first case.

    Text is a note, which fails nothing.
    """
    broken = set()
    for table in [*probes(), *tables]:
        try:
            failures = list(_failures_on(table, recipe, try_compiling="compiled" not in broken))
        except _BrokenRuleError as error:
            failures = [Failure(recipe.name, *error.args)]
        for failure in (failure for failure in failures if failure.rule not in broken):
            broken.add(failure.rule)
            if failure.rule == "rounding":
                yield f"Compiled, {recipe.name} rounds differently: {failure.found}."
            else:
                yield replace(failure, plugin=f"{recipe.name}, on {table.title},")


def _failures_on(table: Table, recipe: Recipe, try_compiling: bool) -> Iterator[Failure]:
    with watching_global_randomness() as used:
        first = _trace(table, recipe)
    if used:
        yield Failure(
            "", "global-randomness", "draws from its own rng alone", f"one from {used[0]}"
        )
    if found := _difference(first, _trace(table, recipe)):
        yield Failure("", "seed", "the same run from the same seed", found)
        return
    if found := _difference(first, _trace(table, recipe, evaluated=True)):
        yield Failure(
            "", "evaluation", "policy() to change nothing", f"that after calling it, {found}"
        )
    if try_compiling and can_compile(recipe.plugin):
        try:
            found = _difference(first, _trace(table, recipe, "compiled"))
            rule = "rounding" if found and _begins_as_rounding(table, recipe) else "compiled"
        except _BrokenRuleError as error:
            rule, found = "compiled", error.args[2]
        if found:
            yield Failure("", rule, "the same run as when interpreted", found)


def _begins_as_rounding(table: Table, recipe: Recipe) -> bool:
    """Whether the engines' first difference is tiny. It can tip a tie, and then they part ways."""
    plain, compiled = _start(table, recipe, "plain"), _start(table, recipe, "compiled")
    for steps in range(1, STEPS + 1):
        for run in (plain, compiled):
            run.advance(steps=steps)
        one, other = (_numbers(run.agent, "self") for run in (plain, compiled))
        if _difference(one, other):
            return not _difference(one, other, tolerance=ROUNDING)
    return False


def _start(table: Table, recipe: Recipe, mode: Mode) -> Run:
    seeded = seeded_agent(recipe, table, SEED)
    return Run(table, seeded.agent, recipe.name, seeded.env_rng, mode)


def _trace(table: Table, recipe: Recipe, mode: Mode = "plain", evaluated: bool = False) -> Trace:
    """Train briefly, and note everything that came of it."""
    try:
        run = _start(table, recipe, mode)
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
    return _numbers(run.agent, "self") | {
        "the episodes' lengths": run.history.steps,
        "the episodes' returns": run.history.returns,
        "the policy": _policy(run),
    }


def _numbers(holder: object, name: str, depth: int = 3) -> Trace:
    """Its numbers and arrays, those of its helper objects, and where its generators stand."""
    if isinstance(holder, np.ndarray | np.generic | float | int):
        return {name: np.array(holder)}
    if isinstance(holder, np.random.Generator):
        return {f"the state of {name}": np.array(str(holder.bit_generator.state))}
    inside = vars(holder) if depth and is_helper(holder) else {}
    traces = (_numbers(value, f"{name}.{key}", depth - 1) for key, value in inside.items())
    return {key: found for trace in traces for key, found in trace.items()}


def _policy(run: Run) -> Any:
    try:
        return policy_of(run.agent, run.name, run.table)
    except RlkatasError as error:
        expected = "an action per state, or states x actions probabilities"
        raise _BrokenRuleError("policy", expected, str(error)) from error


def _difference(expected: Trace, found: Trace, tolerance: float = 0.0) -> str | None:
    for name in (name for name in expected if name in found):
        one, other = expected[name], found[name]
        if one.shape != other.shape:
            return f"{name} had the shape {other.shape} instead of {one.shape}"
        unequal = (one != other) & ((one == one) | (other == other))  # NaN matches NaN
        if tolerance and one.dtype.kind == "f" and np.isfinite(one[unequal]).all():
            scale = np.abs(one[np.isfinite(one)]).max(initial=0)
            unequal &= ~np.isclose(one, other, rtol=0, atol=tolerance * scale)
        if np.any(unequal):
            index = np.unravel_index(np.argmax(unequal), one.shape)
            where = f" at {list(map(int, index))}" if index else ""
            return f"{name}{where} was {other[index]} instead of {one[index]}"
    return None
