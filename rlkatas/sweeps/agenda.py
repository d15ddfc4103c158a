"""The runs of a sweep that its store does not hold yet, and doing them."""

from collections import Counter
from dataclasses import replace

from rlkatas.base.options import Progress
from rlkatas.base.parallel import run_all
from rlkatas.base.wording import titled
from rlkatas.runner.course import Course
from rlkatas.runner.measures import bin_edges
from rlkatas.runner.run import CURVES, SHORT_EPISODE
from rlkatas.runner.stopping import usual_length
from rlkatas.sweeps.grid import Setting
from rlkatas.sweeps.one_run import Job, forget_table, run_one
from rlkatas.sweeps.standings import Standing
from rlkatas.sweeps.store import Store, agent_key, code_key, table_key

LONG_RUN = 20_000_000  # steps


class Agenda:
    """Each group of settings gives one standing. Its runs take seeds in turn, from `seeds` on."""

    def __init__(
        self, groups: list[list[Setting]], seeds: range, course: Course, store: Store
    ) -> None:
        self.groups, self.course, self.store = groups, course, store
        self.failures: list[tuple[int, str]] = []
        self.notes: dict[str, None] = {}
        self.seeds = {
            setting: range(seeds.start + place * len(seeds), seeds.stop + place * len(seeds))
            for group in groups
            for place, setting in enumerate(group)
        }
        tables = {table: table_key(table) for table in {setting.table for setting in self.seeds}}
        # Workers need no rules, unless a user's measure asks about them.
        bare = {t: t if any(course.measures.values()) else t.variant(env=None) for t in tables}
        codes = {agent: code_key(agent, course) for agent in {s.agent.plugin for s in self.seeds}}
        recipes = {id(setting.agent): setting.agent for setting in self.seeds}
        agents = {key: agent_key(agent, codes[agent.plugin]) for key, agent in recipes.items()}
        self.keys = {s: f"{tables[s.table]} {agents[id(s.agent)]}" for s in self.seeds}
        missing = [
            (s, seed)
            for s, own in self.seeds.items()
            for seed in sorted(set(own) - store.seeds(self.keys[s]))
        ]
        left = Counter(setting.agent.plugin for setting, _ in missing)
        self.jobs: list[tuple[Setting, Job]] = []
        for setting, seed in missing:
            table, agent = setting.table, setting.agent
            left[agent.plugin] -= 1
            own = replace(course, runs_after=left[agent.plugin])
            self.jobs.append(
                (setting, Job(bare[table], tables[table], agent, codes[agent.plugin], seed, own))
            )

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

    def standings(self, averaged: str | None) -> list[Standing]:
        """Read back in the order of the seeds, so that sums never depend on who finished first."""
        standings, edges = [], bin_edges(self.course.length.episodes)
        names = (*CURVES, *self.course.measures)
        for group in self.groups:
            records = (
                ({averaged: setting.table.params[averaged]} if averaged else {}, seed, record)
                for setting in group
                for seed in self.seeds[setting]
                if (record := self.store.get(self.keys[setting], seed, len(names)))
            )
            standings.append(Standing(group[0], records, edges, names, averaged))
        return [standing for standing in standings if standing.runs]

    def _is_long(self) -> bool:
        """Whether the first run alone would keep the other cores waiting."""
        episodes = self.course.length.episodes
        steps = (
            episodes * SHORT_EPISODE if episodes else usual_length(s.table)
            for s, _ in self.jobs[:1]
        )
        return sum(steps) > LONG_RUN
