"""Take a run from its first step to its end."""

from collections.abc import Callable, Mapping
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

    def _run(self, table: Table, seeded: SeededAgent, mode: Mode) -> Finished:
        name, episodes = seeded.recipe.name, self.length.episodes
        run = Run(table, seeded.agent, name, seeded.env_rng, mode, seeded.episodes_before)
        monitor = Monitor(run, self.length.budget)
        run.on_slice = lambda _: self._before_slice(monitor)
        advance = partial(_advance_looking, monitor) if self.dates_optimum else run.advance
        if self.measures:
            advance = partial(self._advance_measuring, monitor, advance)
        try:
            reason = (
                self._for(episodes, monitor, advance) if episodes else _until_done(monitor, advance)
            )
        except KeyboardInterrupt:
            reason = "interrupted"
            run.cut_episode_short()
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
        while run.episodes < episodes and run.steps < steps and not run.endless:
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

    def _for(self, episodes: int, monitor: Monitor, advance: Advance) -> Reason:
        for quarters in (2, 3) if self.keeps_snapshots else ():
            advance(episodes * quarters // 4, FOR_EVER)
            monitor.snapshots.append(Snapshot.of(monitor.run, monitor.score().policy))
        advance(episodes, FOR_EVER)
        return "endless" if monitor.run.endless else "episodes"


def _advance_looking(monitor: Monitor, episodes: int, steps: int) -> None:
    """Advance the run, and look at its policy often until it has once been optimal."""
    run = monitor.run
    while run.episodes < episodes and run.steps < steps and not run.endless:
        monitor.look_for_optimum()
        is_looking = monitor.steps_to_optimal is None
        run.advance(episodes, min(steps, monitor.next_look()) if is_looking else steps)


def _until_done(monitor: Monitor, advance: Advance) -> Reason:
    run = monitor.run
    is_continuing = run.table.gamma < 1 and run.table.max_steps is None
    if is_continuing:  # it may never end, and need not
        run.longest_episode = FOR_EVER
    while True:
        advance(FOR_EVER, min(monitor.next_scoring(), monitor.budget))
        if run.steps_into_episode:
            advance(
                run.episodes + 1, min(monitor.budget, 2 * run.steps if is_continuing else FOR_EVER)
            )
        if run.endless:
            return "endless"
        if run.steps >= monitor.budget:
            run.cut_episode_short()
        if reason := monitor.reason_to_stop():
            run.cut_episode_short()
            return reason
