"""Take a run from its first step to its end."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from functools import partial

from rlkatas.base.options import Length
from rlkatas.engines import Mode, falling_back
from rlkatas.runner import stopping
from rlkatas.runner.measures import Measure, bin_edges, measure
from rlkatas.runner.run import FOR_EVER, Run
from rlkatas.runner.seeded_agent import SeededAgent
from rlkatas.runner.snapshots import Snapshot
from rlkatas.runner.stopping import Monitor, Reason
from rlkatas.solver.scores import Score
from rlkatas.tables.table import Table

Advance = Callable[[int, int], None]
Stages = Generator[tuple[int, int], None, Reason]
"""Yields the episodes and steps to advance a run to, each in turn, and returns why it stops."""


@dataclass(frozen=True)
class Finished:
    """A run that has stopped, and its policy's score."""

    seeded: SeededAgent
    monitor: Monitor
    stopped: Reason
    score: Score


@dataclass(frozen=True)
class Course:
    """How to train. `runs_after` is how many like it follow, which makes compiling pay sooner."""

    length: Length
    engine: Mode = "auto"
    watch: Callable[[Monitor], None] = lambda _: None
    dates_optimum: bool = False
    runs_after: int = 0
    measures: Mapping[str, Measure | None] = field(default_factory=dict)
    keeps_snapshots: bool = False

    def run(self, table: Table, new_agent: Callable[[], SeededAgent]) -> Finished:
        return falling_back(lambda mode: self._run(table, new_agent(), mode), self.engine)

    def begin(self, table: Table, seeded: SeededAgent, mode: Mode) -> Monitor:
        """The run before its first step."""
        name = seeded.recipe.name
        run = Run(table, seeded.agent, name, seeded.env_rng, mode, seeded.episodes_before)
        monitor = Monitor(run, self.length.budget)
        run.on_slice = lambda _: self._before_slice(monitor)
        return monitor

    def stages(self, monitor: Monitor) -> Stages:
        """A stage may be taken in any number of pieces, and the result is the same."""
        episodes = self.length.episodes
        return self._for(episodes, monitor) if episodes else _until_done(monitor)

    def _run(self, table: Table, seeded: SeededAgent, mode: Mode) -> Finished:
        monitor = self.begin(table, seeded, mode)
        advance = partial(_advance_looking, monitor) if self.dates_optimum else monitor.run.advance
        if self.measures:
            advance = partial(self._advance_measuring, monitor, advance)
        stages = self.stages(monitor)
        try:
            while True:
                advance(*next(stages))
        except StopIteration as end:
            reason: Reason = end.value
        except KeyboardInterrupt:
            reason = "interrupted"
            monitor.run.cut_episode_short()
        score = monitor.look_for_optimum() if self.dates_optimum else monitor.score()
        return Finished(seeded, monitor, reason, score)

    def _before_slice(self, monitor: Monitor) -> None:
        self.watch(monitor)
        run = monitor.run
        if self.length.episodes:
            run.expect_episodes(self.length.episodes, self.runs_after)
        else:
            usual = min(stopping.usual_length(run.table), monitor.budget)
            run.engine.expect(usual * (1 + self.runs_after) - run.steps)

    def _advance_measuring(
        self, monitor: Monitor, advance: Advance, episodes: int, steps: int
    ) -> None:
        """Advance the run, and take the measures at the end of each bin of episodes."""
        run, edges = monitor.run, bin_edges(self.length.episodes)[1:]
        while run.is_short_of(episodes, steps):
            edge = (
                int(edges[len(monitor.measured_at)])
                if len(monitor.measured_at) < len(edges)
                else FOR_EVER
            )
            advance(min(episodes, edge), steps)
            if run.episodes == edge:
                monitor.measured_at.append(edge)
                for name, own in self.measures.items():
                    monitor.measured.setdefault(name, []).append(
                        measure(name, own, run, monitor.score)
                    )

    def _for(self, episodes: int, monitor: Monitor) -> Stages:
        for quarters in (2, 3) if self.keeps_snapshots else ():
            yield episodes * quarters // 4, FOR_EVER
            monitor.snapshots.append(Snapshot.of(monitor.run, monitor.score().policy))
        yield episodes, FOR_EVER
        return "endless" if monitor.run.endless else "episodes"


def _advance_looking(monitor: Monitor, episodes: int, steps: int) -> None:
    """Advance the run, and look at its policy often until it has once been optimal."""
    run = monitor.run
    while run.is_short_of(episodes, steps):
        monitor.look_for_optimum()
        is_looking = monitor.steps_to_optimal is None
        run.advance(episodes, min(steps, monitor.next_look()) if is_looking else steps)


def _until_done(monitor: Monitor) -> Stages:
    run = monitor.run
    is_continuing = run.table.gamma < 1 and run.table.max_steps is None
    if is_continuing:  # it may never end, and need not
        run.longest_episode = FOR_EVER
    while True:
        yield FOR_EVER, min(monitor.next_scoring(), monitor.budget)
        if run.steps_into_episode:
            last_step = 2 * run.steps if is_continuing else FOR_EVER
            yield run.episodes + 1, min(monitor.budget, last_step)
        if run.endless:
            return "endless"
        if run.steps >= monitor.budget:
            run.cut_episode_short()
        if reason := monitor.reason_to_stop():
            run.cut_episode_short()
            return reason
