"""Test the explanation of a shortfall: repeat the run with one change at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import Any, Literal

from rlkatas.api.results import Training
from rlkatas.base.options import EPISODES, Length, Progress
from rlkatas.base.wording import columns, number, percent, settings
from rlkatas.plugins.building import build_table
from rlkatas.runner.course import Course
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas.solver.scores import Score
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError, parameters_of

SEEDS, LONGER = 5, 10
MENDED = 0.9  # of the gap to the optimum

Effect = Literal["as run", "mends it", "helps", "no clear gain"]


@dataclass
class Trial:
    """One variation of the run, and its score for each seed."""

    change: str
    table: Table
    params: dict[str, Any]
    length: Length
    scores: list[Score] = field(default_factory=list)

    @property
    def optimal_runs(self) -> int:
        return sum(score.optimal for score in self.scores)


@dataclass(frozen=True, repr=False)
class Explanation:
    """The outcome of `why`. The first trial is the run as it was."""

    trials: list[Trial]
    interrupted: bool

    @property
    def measure(self) -> str:
        """Means are of values, or of returns within the step limit if some value is not finite."""
        scores = [score for trial in self.trials for score in trial.scores]
        has_values = all(s.value is not None and s.optimal_value is not None for s in scores)
        return "value" if has_values and not any(s.is_too_slow for s in scores) else "greedy_return"

    def figures(self, trial: Trial) -> list[float]:
        return [s.rank[0] if self.measure == "value" else s.earned for s in trial.scores]

    def gap_closed(self, trial: Trial) -> float | None:
        """The share of the unchanged runs' mean gap to the optimum that the change makes up."""
        score = trial.scores[0]
        best = score.optimal_value if self.measure == "value" else score.optimal_return
        before, after = fmean(self.figures(self.trials[0])), fmean(self.figures(trial))
        if best is None or not -float("inf") < min(before, after) <= before < best:
            return None
        return (after - before) / (best - before)

    def effect(self, trial: Trial) -> Effect:
        """A gain is clear only if no seed does worse, and at most one does no better."""
        unchanged = self.trials[0]
        if trial is unchanged:
            return "as run"
        if trial.optimal_runs == SEEDS > unchanged.optimal_runs:
            return "mends it"
        pairs = list(zip(self.figures(trial), self.figures(unchanged), strict=True))
        if any(new < old for new, old in pairs) or sum(new > old for new, old in pairs) < SEEDS - 1:
            return "no clear gain"
        return "mends it" if (self.gap_closed(trial) or 0) >= MENDED else "helps"

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        trials = [
            {
                "change": trial.change,
                "effect": self.effect(trial),
                "mean": fmean(self.figures(trial)),
                "gap_closed": self.gap_closed(trial),
                "optimal_runs": trial.optimal_runs,
            }
            for trial in self._ranked()
        ]
        mends = [trial["change"] for trial in trials if trial["effect"] == "mends it"]
        about = {"seeds": SEEDS, "measure": self.measure, "interrupted": self.interrupted}
        return about | {"mends": mends, "trials": trials}

    def __repr__(self) -> str:
        if not self.trials:
            return "Interrupted." if self.interrupted else "There is no shortfall to explain."
        measure = "mean value" if self.measure == "value" else "mean return"
        rows = [("change", measure, "optimal", "gap closed", "")]
        for trial in self._ranked():
            effect, closed = self.effect(trial), self.gap_closed(trial)
            rows.append((
                trial.change, number(fmean(self.figures(trial)), 4),
                f"{trial.optimal_runs} of {SEEDS}",
                percent(closed) if closed and closed > 0 else "",
                "" if effect == "as run" else effect,
            ))  # fmt: skip
        opening = f"The run again, over {SEEDS} seeds, with one change at a time:"
        return "\n".join([opening, columns(rows), self._conclusion()])

    def _ranked(self) -> list[Trial]:
        def merit(trial: Trial) -> tuple[int, float]:
            return trial.optimal_runs, fmean(self.figures(trial))

        return self.trials[:1] + sorted(self.trials[1:], key=merit, reverse=True)

    def _conclusion(self) -> str:
        if mends := self.summary()["mends"]:
            return f"What mends it: {'; or '.join(mends)}."
        if 2 * self.trials[0].optimal_runs > SEEDS:
            return "Most seeds reach the optimum with these settings, so this one was unlucky."
        return "Interrupted." if self.interrupted else "None of these changes mends it."


def why(training: Training, progress: Progress | None = None) -> Explanation:
    """Repeat a run that fell short: with each given setting at its default, and for longer.

    Every trial begins afresh. Ctrl-C returns the trials that are finished.
    """
    if training.optimal:
        return Explanation([], interrupted=False)
    trials: list[Trial] = []
    planned = list(_trials(training))
    try:
        for trial in planned:
            if progress:
                progress("changes", len(trials), len(planned))
            trials += _run(trial, training, len(planned) - len(trials))
        is_mended = Explanation(trials, False).summary()["mends"]
        if not is_mended and len(given := _given(training)) > 1:
            params = {k: v for k, v in planned[0].params.items() if k not in given}
            together = replace(planned[0], change="all settings at their defaults", scores=[])
            trials += _run(replace(together, params=params), training, 1)
    except KeyboardInterrupt:
        return Explanation(trials, interrupted=True)
    return Explanation(trials, interrupted=False)


def _given(training: Training) -> dict[str, Any]:
    """The parameters that the user set to something other than their defaults."""
    recipe = training.seeded.recipe
    known = parameters_of(recipe.plugin)
    return {
        name: value
        for name, value in recipe.params.items()
        if name not in known or not (known[name].required or known[name].default == value)
    }


def _trials(training: Training) -> Iterator[Trial]:
    table, params, length = training.table, training.seeded.recipe.params, training.length
    if length.episodes or training.stopped == "interrupted":
        length = Length(episodes=max(1, training.seeded.episodes_before + training.episodes))
    yield Trial("none", table, params, length)
    for name, value in _given(training).items():
        others = {key: other for key, other in params.items() if key != name}
        yield Trial(f"without {settings({name: value})}", table, others, length)
    usual = table.variant(max_steps=table.env.max_steps) if table.env else table
    if table.max_steps and (usual.max_steps or 0) != table.max_steps:
        usual = build_table(usual.variant(gamma=1.0), gamma=table.gamma)
        if usual.max_steps != table.max_steps:
            yield Trial(f"without --max-steps {table.max_steps}", usual, params, length)
    if length.episodes and EPISODES.range:
        more = min(LONGER * length.episodes, int(EPISODES.range.high))
        yield Trial(f"--episodes {more}", table, params, Length(episodes=more))
    elif training.stopped == "budget":
        more = LONGER * training.budget
        yield Trial(f"--budget {more}", table, params, Length(budget=more))


def _run(trial: Trial, training: Training, trials_left: int) -> list[Trial]:
    """The trial with its scores, or nothing if the agent refuses these settings."""
    recipe, first = replace(training.seeded.recipe, params=trial.params), training.seeded.seed
    course = Course(trial.length, training.run.mode, runs_after=SEEDS * trials_left)
    for seed in range(first, first + SEEDS):
        try:
            again = course.run(trial.table, partial(seeded_agent, recipe, trial.table, seed))
        except RlkatasError:
            if trial.change == "none":
                raise
            return []
        if again.stopped == "interrupted":
            raise KeyboardInterrupt
        trial.scores.append(Score(training.table, again.score.policy))
    return [trial]
