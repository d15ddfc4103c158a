"""Run a sweep."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack, closing

from rlkatas.api.sweep_results import Sweep
from rlkatas.base.files import PathLike
from rlkatas.base.options import ENGINE, SEED, EngineChoice, Length, Progress, StepLimit
from rlkatas.base.parallel import dask_cluster, worker_count
from rlkatas.diagnosis.causes import short_limit
from rlkatas.plugins.recipes import AgentLike, EnvironmentLike, Params, Plugins, load_plugins
from rlkatas.runner.course import Course
from rlkatas.runner.measures import EXACT, Measures, checked_measures
from rlkatas.sweeps.agenda import Agenda
from rlkatas.sweeps.grid import MAX_RUNS, grouped, spell_out
from rlkatas.sweeps.store import Store
from rlkatas.sweeps.tidy import Output
from rlkatas_registry import Parameter, Range, RlkatasError, RlkatasWarning, unknown

RUNS = Parameter("runs", (int,), range=Range(1, MAX_RUNS))


def sweep(
    env: EnvironmentLike,
    agents: AgentLike | Sequence[AgentLike],
    env_params: Params = None,
    agent_params: Params = None,
    *,
    runs: int = 10,
    episodes: int | None = None,
    budget: int | None = None,
    max_steps: StepLimit = "default",
    gamma: float | None = None,
    seed: int = 0,
    rank: str = "value",
    average: str | None = None,
    measures: Measures = (),
    jobs: int | None = None,
    engine: EngineChoice = "auto",
    out: PathLike | None = None,
    dask: str | None = None,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Sweep:
    """Train every combination `runs` times, with the seeds `seed`, `seed + 1` and so on.

    A parameter given as a list is swept. `jobs` is the most processes to use: all cores unless
    given. `out` keeps finished runs and the CSV files. `dask` is a scheduler's address or "local".
    `rank` is "value", "return" (earned while learning), or a measure's mean over the run; only
    "value" scores the policies. `average` pools the values of one environment parameter.
    """
    runs, seed, engine = RUNS.check(runs), SEED.check(seed), ENGINE.check(engine)
    length = Length.checked(episodes, budget)
    asked, rank = checked_measures(measures), rank.strip().replace("-", "_")
    if rank not in ("value", "return", *asked):
        if rank not in EXACT:
            raise unknown("figure to rank by", rank, dict.fromkeys(["return", *EXACT, *asked]))
        asked |= {rank: None} if rank == "value_error" else {}
    figure = {"value": "value", "return": "mean_discounted_return", "regret": "regret"}.get(
        rank, f"mean_{rank}"
    )
    course = Course(length, engine, dates_optimum=rank in ("value", "regret"), measures=asked)
    workers = worker_count(jobs)
    output = None if out is None else Output(out)
    if isinstance(agents, str | type):
        agents = agents.split(",") if isinstance(agents, str) else [agents]
    grid = spell_out(
        env, agents, env_params, agent_params, runs, max_steps, gamma, load_plugins(plugins), seed
    )
    for cause in filter(None, map(short_limit, dict.fromkeys(setting.table for setting in grid))):
        warnings.warn(cause.advice, RlkatasWarning, stacklevel=2)
    if output:
        output.folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(output.store if output else None)))
        if dask:
            stack.enter_context(dask_cluster(dask, workers))
        agenda = Agenda(grouped(grid, average), range(seed, seed + runs), course, store)
        interrupted = not agenda.work_through(workers, progress or (lambda *_: None))
        standings = agenda.standings(average)
    for note in agenda.notes:
        warnings.warn(note, RlkatasWarning, stacklevel=2)
    failures = [failure for _, failure in sorted(agenda.failures)]
    if not standings and not interrupted:
        raise RlkatasError(f"Every run failed. The first: {failures[0]}")
    if output and standings and not (interrupted and output.runs.exists()):
        output.write(standings)
    reused = len(grid) * runs - len(agenda.jobs)
    return Sweep(
        sorted(standings, key=lambda s: s.rank(figure)), failures, reused, interrupted, figure
    )
