"""Run a sweep."""

import warnings
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from rlkatas.files import PathLike
from rlkatas.options import ENGINE, SEED, EngineChoice, Length, Progress, StepLimit
from rlkatas.parallel import dask_cluster, run_all, worker_count
from rlkatas.plugins import AgentLike, EnvironmentLike, Params, Plugins, load_plugins
from rlkatas.runner.advice import short_limit
from rlkatas.sweeps.grid import MAX_RUNS, Setting, spell_out
from rlkatas.sweeps.one_run import Job, bin_edges, forget_table, run_one
from rlkatas.sweeps.results import Standing, Sweep
from rlkatas.sweeps.store import Store, setting_key, table_key
from rlkatas.sweeps.tidy import Output
from rlkatas.wording import settings as in_words
from rlkatas_registry import Parameter, Range, RlkatasError, RlkatasWarning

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
    seed: int = 0,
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
    """
    runs, seed, engine = RUNS.check(runs), SEED.check(seed), ENGINE.check(engine)
    length = Length.checked(episodes, budget)
    workers = worker_count(jobs)
    output = None if out is None else Output(out)
    named = (
        agents.split(",")
        if isinstance(agents, str)
        else [agents]
        if isinstance(agents, type)
        else agents
    )
    grid = spell_out(env, named, env_params, agent_params, runs, max_steps, load_plugins(plugins))
    if output:
        output.folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(output.store if output else None)))
        stack.callback(forget_table)
        if dask:
            stack.enter_context(dask_cluster(dask, workers))
        agenda = _Agenda(grid, range(seed, seed + runs), length, engine, store)
        interrupted = not agenda.work_through(workers, progress or (lambda *_: None))
        standings = agenda.standings()
    failures = [failure for _, failure in sorted(agenda.failures)]
    if not standings and not interrupted:
        raise RlkatasError(f"Every run failed. The first: {failures[0]}")
    if output and not (interrupted and output.runs.exists()):
        output.write(standings)
    reused = len(grid) * runs - len(agenda.jobs)
    return Sweep(sorted(standings, key=Standing.rank), failures, reused, interrupted)


class _Agenda:
    """The runs that the store does not hold yet."""

    def __init__(
        self,
        grid: list[Setting],
        seeds: range,
        length: Length,
        engine: EngineChoice,
        store: Store,
    ) -> None:
        self.seeds, self.length, self.store = seeds, length, store
        self.failures: list[tuple[int, str]] = []
        self.keys: dict[Setting, str] = {}
        self.jobs: list[tuple[Setting, Job]] = []
        for table in dict.fromkeys(setting.table for setting in grid):
            if warning := short_limit(table):
                warnings.warn(warning, RlkatasWarning, stacklevel=3)
            of_table, bare = table_key(table), replace(table, env=None)
            on_table = [setting for setting in grid if setting.table is table]
            for place, setting in enumerate(on_table):
                self.keys[setting] = setting_key(setting, of_table, length)
                missing = sorted(set(seeds) - store.seeds(self.keys[setting]))
                alike = sum(s.agent.plugin is setting.agent.plugin for s in on_table[place:][:100])
                for done, seed in enumerate(missing, start=1):
                    later = alike * len(missing) - done
                    self.jobs.append(
                        (setting, Job(bare, of_table, setting.agent, seed, length, engine, later))
                    )

    def work_through(self, workers: int | None, progress: Progress) -> bool:
        """Run and store them. False if Ctrl-C came first."""
        try:
            progress("runs", 0, len(self.jobs))
            finished = run_all(run_one, [job for _, job in self.jobs], workers)
            for done, (index, record) in enumerate(finished, start=1):
                setting, job = self.jobs[index]
                if isinstance(record, str):
                    which = in_words(setting.params | {"seed": job.seed})
                    self.failures.append((index, f"{setting.agent.name} ({which}): {record}"))
                else:
                    self.store.put(self.keys[setting], job.seed, record)
                progress("runs", done, len(self.jobs))
        except KeyboardInterrupt:
            return False
        return True

    def standings(self) -> list[Standing]:
        """Read back in the order of the seeds, so that sums never depend on who finished first."""
        standings, edges = [], bin_edges(self.length.episodes)
        for setting, key in self.keys.items():
            records = (
                (seed, record) for seed in self.seeds if (record := self.store.get(key, seed))
            )
            standings.append(Standing(setting, records, edges))
        return [standing for standing in standings if standing.runs]
