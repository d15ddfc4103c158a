"""The runs of a sweep that its store does not hold yet, and doing them."""

from collections import Counter
from dataclasses import replace

from rlkatas.base.options import EngineChoice, Length, Progress
from rlkatas.base.parallel import run_all
from rlkatas.base.wording import titled
from rlkatas.runner.run import SHORT_EPISODE
from rlkatas.runner.stopping import usual_length
from rlkatas.sweeps.grid import Setting
from rlkatas.sweeps.one_run import Job, bin_edges, forget_table, run_one
from rlkatas.sweeps.standings import Standing
from rlkatas.sweeps.store import Store, code_key, setting_key, table_key

LONG_RUN = 20_000_000  # steps


class Agenda:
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
        self.notes: dict[str, None] = {}
        tables = dict.fromkeys(setting.table for setting in grid)
        table_keys = {table: table_key(table) for table in tables}
        bare = {table: replace(table, env=None) for table in tables}  # workers need no rules
        codes = {agent: code_key(agent, engine) for agent in {s.agent.plugin for s in grid}}
        self.keys = {
            s: setting_key(s, table_keys[s.table], codes[s.agent.plugin], length) for s in grid
        }
        missing = [
            (s, seed) for s in grid for seed in sorted(set(seeds) - store.seeds(self.keys[s]))
        ]
        left = Counter(setting.agent.plugin for setting, _ in missing)
        self.jobs: list[tuple[Setting, Job]] = []
        for setting, seed in missing:
            table, agent = setting.table, setting.agent
            left[agent.plugin] -= 1
            job = Job(
                bare[table],
                table_keys[table],
                agent,
                codes[agent.plugin],
                seed,
                length,
                engine,
                left[agent.plugin],
            )
            self.jobs.append((setting, job))

    def work_through(self, workers: int | None, progress: Progress) -> bool:
        """Run and store them. False if Ctrl-C came first."""
        try:
            progress("runs", 0, len(self.jobs))
            finished = run_all(run_one, [job for _, job in self.jobs], workers, self._is_long())
            for done, (index, (record, notes)) in enumerate(finished, start=1):
                self.notes |= dict.fromkeys(notes)
                setting, job = self.jobs[index]
                if isinstance(record, str):
                    which = titled(setting.agent.name, setting.params | {"seed": job.seed})
                    self.failures.append((index, f"{which}: {record}"))
                else:
                    self.store.put(self.keys[setting], job.seed, record)
                progress("runs", done, len(self.jobs))
        except KeyboardInterrupt:
            return False
        finally:
            forget_table()
        return True

    def _is_long(self) -> bool:
        """Whether the first run alone would keep the other cores waiting."""
        episodes = self.length.episodes
        steps = (
            episodes * SHORT_EPISODE if episodes else usual_length(s.table)
            for s, _ in self.jobs[:1]
        )
        return sum(steps) > LONG_RUN

    def standings(self) -> list[Standing]:
        """Read back in the order of the seeds, so that sums never depend on who finished first."""
        standings, edges = [], bin_edges(self.length.episodes)
        for setting, key in self.keys.items():
            records = (
                (seed, record) for seed in self.seeds if (record := self.store.get(key, seed))
            )
            standings.append(Standing(setting, records, edges))
        return [standing for standing in standings if standing.runs]
