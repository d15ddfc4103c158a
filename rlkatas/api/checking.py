"""Check plugins by name or class, and report."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from rlkatas.base.options import GAMMA, Progress
from rlkatas.base.parallel import run_all, worker_count
from rlkatas.conformance.agents import agent_failures
from rlkatas.conformance.environments import environment_failures
from rlkatas.conformance.reference import Reference
from rlkatas.conformance.report import Report
from rlkatas.conformance.subjects import KINDS, Found, Subject, everything, look_up
from rlkatas.engines import why_no_numba
from rlkatas.plugins.building import tabulate
from rlkatas.plugins.recipes import Params, Plugins, Recipe, load_plugins
from rlkatas.tables.failures import Failure
from rlkatas.tables.table import Table
from rlkatas_registry import (
    Exercise,
    PluginCrashError,
    RlkatasError,
    explain,
    parameters_of,
)

Checks = dict[str, Callable[[], Iterable[Failure | str]]]


def check(
    *subjects: Subject,
    env_params: Params = None,
    agent_params: Params = None,
    reference: Reference | None = None,
    fingerprint: str | None = None,
    gamma: float | None = None,
    jobs: int | None = None,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Report:
    """Hold environments, agents and katas to their contracts.

    With no subjects, it checks what the `plugins` files offer, or else everything installed.
    Agents also meet each environment that is checked with them.
    """
    registry, gamma = load_plugins(plugins), None if gamma is None else GAMMA.check(gamma)
    chosen = [found for subject in subjects for found in look_up(subject, registry)]
    chosen, notes = chosen or everything(registry), []
    kinds = [found.kind for found in chosen]
    is_for_one = env_params or reference is not None or fingerprint is not None
    if is_for_one and kinds.count("environment") != 1:
        raise RlkatasError("Name one environment to go with -e, --reference or --fingerprint.")
    if agent_params and not ("agent" in kinds and (subjects or registry.files)):
        raise RlkatasError("Name the agents that -a is for.")
    if not (chosen or registry.problems):
        raise RlkatasError("There is no environment, agent or kata to check.")
    if not (subjects or registry.files):  # another package's plugin should not stop the rest
        needy = [found for found in chosen if _needs_parameters(found)]
        notes += [f"{name} was not checked. Name it, with its parameters." for _, name, _ in needy]
        chosen = [found for found in chosen if found not in needy]
    if (reason := why_no_numba()) and any(
        getattr(found.item, "compilable", False) for found in chosen
    ):
        notes.append(f"Compiled runs were not checked: {reason}")
    checks = _plan(
        chosen, {"environment": env_params, "agent": agent_params}, reference, fingerprint, gamma
    )
    checked: dict[str, list[Failure]] = {title: [] for title in checks}
    remarks: list[list[str]] = [[] for _ in checks]
    finished = run_all(_run, list(checks.values()), worker_count(jobs))
    for done, (index, findings) in enumerate(finished, start=1):
        checked[list(checks)[index]] = [found for found in findings if isinstance(found, Failure)]
        remarks[index] = [found for found in findings if isinstance(found, str)]
        if progress:
            progress("plugins", done, len(checks))
    if registry.problems and not subjects:
        checked["loading"] = [
            Failure("A plugin", "loads", "no problem", p) for p in registry.problems
        ]
    return Report(checked, notes + [note for found in remarks for note in found])


def _plan(
    chosen: list[Found],
    params: dict[str, Params],
    reference: Reference | None,
    fingerprint: str | None,
    gamma: float | None,
) -> Checks:
    """For each plugin, a function that checks it and can be sent to a worker."""
    checks: Checks = {}
    tables: list[Table] = []
    has_agents = any(found.kind == "agent" for found in chosen)
    for kind, name, item in sorted(chosen, key=lambda found: KINDS.index(found.kind)):
        title = f"{kind} {name}"
        if kind == "kata":
            checks[title] = partial(_kata_failures, name, item)
            continue
        try:
            ready = Recipe.checked(kind, name, item, params[kind])
        except PluginCrashError as error:
            checks[title] = partial(
                list, [Failure(name, "builds", "readable parameters", str(error))]
            )
            continue
        if kind == "agent":
            checks[title] = partial(agent_failures, ready, tables)
        else:
            checks[title] = partial(environment_failures, ready, reference, fingerprint, gamma)
            tables += _table_if_sound(ready) if has_agents else []
    return checks


def _needs_parameters(found: Found) -> bool:
    with suppress(Exception):  # a kata has none, and a check will report that they cannot be read
        return any(parameter.required for parameter in parameters_of(found.item).values())
    return False


def _table_if_sound(environment: Recipe) -> list[Table]:
    with suppress(RlkatasError):  # its own check reports why not
        return [tabulate(environment.environment(), environment.name, environment.params)]
    return []


def _kata_failures(name: str, kata: Exercise) -> Iterator[Failure]:
    try:
        yield from (Failure(name, *fault) for fault in kata.faults())
    except Exception as error:
        yield Failure(name, "runs", "no error", explain(error))


def _run(findings: Callable[[], Iterable[Failure | str]]) -> list[Failure | str]:
    return list(findings())
