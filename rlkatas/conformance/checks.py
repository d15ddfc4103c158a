"""Check plugins by name or class, and report."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from rlkatas.conformance.agents import agent_failures
from rlkatas.conformance.environments import environment_failures
from rlkatas.conformance.reference import Reference
from rlkatas.engines import has_numba
from rlkatas.failures import Failure
from rlkatas.options import Progress
from rlkatas.parallel import run_all, worker_count
from rlkatas.plugins import Params, Plugins, Recipe, load_plugins, recipe
from rlkatas.tables.building import tabulate
from rlkatas.tables.table import Table
from rlkatas.wording import count
from rlkatas_registry import Agent, Environment, Exercise, Registry, RlkatasError, explain, unknown

KINDS = ("environment", "agent", "kata")

Subject = str | type[Environment] | type[Agent]


@dataclass(frozen=True, repr=False)
class Report:
    """`checked` maps each plugin, as "kind name", to its failures."""

    checked: dict[str, list[Failure]]
    notes: list[str]

    @property
    def failures(self) -> list[Failure]:
        return [failure for failures in self.checked.values() for failure in failures]

    @property
    def passed(self) -> bool:
        return not self.failures

    def summary(self) -> dict[str, Any]:
        """The findings, ready for JSON."""
        failures = [asdict(failure) | {"message": str(failure)} for failure in self.failures]
        return {
            "passed": self.passed,
            "failures": failures,
            "checked": list(self.checked),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        lines = []
        for title, failures in self.checked.items():
            lines += [
                f"{'FAIL' if failures else 'ok  '}  {title}",
                *(f"      {f}" for f in failures),
            ]
        verdict = "all passed" if self.passed else count(len(self.failures), "failure")
        return "\n".join(
            [*lines, *self.notes, f"Checked {count(len(self.checked), 'plugin')}: {verdict}."]
        )


def check(
    *subjects: Subject,
    env_params: Params = None,
    agent_params: Params = None,
    reference: Reference | None = None,
    fingerprint: str | None = None,
    jobs: int | None = None,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Report:
    """Hold environments, agents and katas to their contracts.

    With no subjects, it checks what the `plugins` files offer, or else everything installed.
    Agents also meet each environment that is checked with them.
    """
    registry = load_plugins(plugins)
    chosen = [found for subject in subjects for found in _look_up(subject, registry)]
    chosen = chosen if subjects else everything(registry)
    kinds = [kind for kind, _, _ in chosen]
    if (reference is not None or fingerprint is not None or env_params) and kinds.count(
        "environment"
    ) != 1:
        raise RlkatasError("Name one environment to go with -e, --reference or --fingerprint.")
    if agent_params and not (subjects and "agent" in kinds):
        raise RlkatasError("Name the agents that -a is for.")
    checks: dict[str, Callable[[], Iterable[Failure]]] = {}
    notes: list[str] = []
    tables: list[Table] = []
    for kind, name, item in sorted(chosen, key=lambda found: KINDS.index(found[0])):
        if kind == "kata":
            checks[f"kata {name}"] = partial(_kata_failures, name, item)
            continue
        try:
            params = env_params if kind == "environment" else agent_params
            found = Recipe(name, item, recipe(kind, item, params, registry).params)
        except RlkatasError as error:
            if subjects:
                raise
            notes.append(f"Not checked: {error}")
            continue
        if kind == "agent":
            checks[f"agent {name}"] = partial(agent_failures, found, tables)
        else:
            checks[f"environment {name}"] = partial(
                environment_failures, found, reference, fingerprint
            )
            tables += _table_if_sound(found) if "agent" in kinds else []
    if not has_numba() and any(getattr(item, "compilable", False) for _, _, item in chosen):
        notes.append("Compiled runs were not checked, because the `fast` extra is not installed.")
    checked: dict[str, list[Failure]] = {title: [] for title in checks}
    for done, (index, failures) in enumerate(
        run_all(_run, list(checks.values()), worker_count(jobs)), start=1
    ):
        checked[list(checks)[index]] = failures
        if progress:
            progress("plugins", done, len(checks))
    if registry.problems and not subjects:
        checked["loading"] = [
            Failure("A plugin", "loads", "no problem", p) for p in registry.problems
        ]
    return Report(checked, notes)


def everything(registry: Registry) -> list[tuple[str, str, Any]]:
    """The kind, name and item of what the plugin files offer, or else of all plugins."""
    files = set(map(str, registry.files))
    entries = [(kind, entry) for kind in KINDS for entry in registry.entries(kind)]
    return [(kind, e.name, e.item) for kind, e in entries if not files or e.origin in files]


def _look_up(subject: Subject, registry: Registry) -> list[tuple[str, str, Any]]:
    """All that the name stands for. "agent/q-learning" leaves out the kata of that name."""
    if not isinstance(subject, str):
        is_agent = isinstance(subject, type) and issubclass(subject, Agent)
        return [("agent" if is_agent else "environment", getattr(subject, "__name__", ""), subject)]
    kind, _, name = subject.partition("/")
    if kind in KINDS and name:
        kinds = [kind]
    else:
        name, kinds = subject, [kind for kind in KINDS if registry.offers(kind, subject)]
    if not kinds:
        raise unknown(
            "plugin", name, dict.fromkeys(e.name for k in KINDS for e in registry.entries(k))
        )
    return [(kind, (entry := registry.find(kind, name)).name, entry.item) for kind in kinds]


def _table_if_sound(environment: Recipe) -> list[Table]:
    with suppress(RlkatasError):  # its own check reports why not
        return [tabulate(environment.environment(), environment.name, environment.params)]
    return []


def _kata_failures(name: str, kata: Exercise) -> Iterator[Failure]:
    try:
        yield from (Failure(name, *fault) for fault in kata.faults())
    except Exception as error:
        yield Failure(name, "runs", "no error", explain(error))


def _run(failures: Callable[[], Iterable[Failure]], _: object) -> list[Failure]:
    return list(failures())
