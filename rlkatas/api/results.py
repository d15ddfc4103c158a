"""What training and evaluation return."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rlkatas.api.notebooks import html_report
from rlkatas.base.arrays import Policy
from rlkatas.base.files import PathLike
from rlkatas.base.options import Length
from rlkatas.base.wording import count, number, settings
from rlkatas.diagnosis.causes import Cause, Diagnosis, reservations
from rlkatas.runner import measures, stopping
from rlkatas.runner.run import History, Run
from rlkatas.runner.seeded_agent import SeededAgent, seeded_agent
from rlkatas.solver.goals import goals
from rlkatas.solver.mistakes import Mistakes
from rlkatas.solver.scores import Score, limited_figures
from rlkatas.tables.table import Table
from rlkatas_registry import Agent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MISTAKES_SHOWN, MISTAKES_IN_JSON = 5, 1000
QUICK_TO_SCORE = 500_000  # transitions

WHY_IT_STOPPED = {
    "episodes": "it ran all the episodes asked for",
    "optimal": "the policy is optimal",
    "converged": "its estimates are within 1% of the exact values",
    "plateau": "the exact score stopped improving",
    "budget": "it met the budget of {budget:,} steps",
    "endless": "an episode ran for {longest:,} steps, so the agent seems to loop for ever",
    "interrupted": "it was interrupted; what it learned is kept",
}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A policy, its exact score, and the episodes that were run."""

    score: Score
    history: History

    @property
    def table(self) -> Table:
        return self.score.table

    @property
    def policy(self) -> Policy:
        return self.score.policy

    @property
    def gamma(self) -> float:
        return self.table.gamma

    @property
    def value(self) -> float | None:
        return self.score.value

    @property
    def optimal_value(self) -> float | None:
        return self.score.optimal_value

    @property
    def greedy_return(self) -> float | None:
        return self.score.greedy_return

    @property
    def optimal_return(self) -> float | None:
        return self.score.optimal_return

    @property
    def optimal(self) -> bool:
        return self.score.optimal

    @property
    def episodes(self) -> int:
        return len(self.history)

    @cached_property
    def mistakes(self) -> Mistakes:
        """The reachable states where the policy goes wrong."""
        return Mistakes(self.score)

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        return {
            "environment": self.table.name,
            "env_params": self.table.params,
            "max_steps": self.table.max_steps,
            "episodes": self.episodes,
            **self.history.means(),
            "gamma": self.gamma,
            "value": self.value,
            "optimal_value": self.optimal_value,
            **limited_figures(self, "greedy_return", "optimal_return"),
            "optimal": self.optimal,
            "wrong_states": len(self.mistakes),
            "mistakes": [asdict(mistake) for mistake in self.mistakes[:MISTAKES_IN_JSON]],
        }

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each episode."""
        return self.history.to_frame()

    def _repr_html_(self) -> str:
        lines = [line for line in repr(self).splitlines() if not line.startswith("  ")]
        names = ("episodes", "gamma", "value", "optimal_value", "optimal")
        worst = self.mistakes.html(MISTAKES_SHOWN) if self.mistakes else ""
        return html_report(lines, {name: getattr(self, name) for name in names}, worst)

    def _verdict(self) -> Iterator[str]:
        yield str(self.score)
        if self.mistakes:
            worst = "" if len(self.mistakes) <= MISTAKES_SHOWN else " The worst:"
            yield f"It goes wrong in {count(len(self.mistakes), 'reachable state')}.{worst}"
            yield from (f"  {mistake}" for mistake in self.mistakes[:MISTAKES_SHOWN])


@dataclass(frozen=True, eq=False, repr=False)
class Training(Result):
    """The outcome of `train`."""

    seeded: SeededAgent
    monitor: stopping.Monitor
    length: Length
    stopped: stopping.Reason

    @property
    def run(self) -> Run:
        return self.monitor.run

    @property
    def budget(self) -> int:
        return self.monitor.budget

    @property
    def steps_to_optimal(self) -> int | None:
        """The steps taken when the policy was first seen to be optimal, if it was being scored."""
        return self.monitor.steps_to_optimal

    @property
    def agent(self) -> Agent:
        return self.run.agent

    @property
    def steps(self) -> int:
        return self.run.steps

    @property
    def seconds(self) -> float:
        """The time in the training loop alone."""
        return self.run.engine.seconds

    @property
    def engine(self) -> str:
        return self.run.engine.name

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The agent's parameters as it really used them, derived defaults included."""
        return self.seeded.settings()

    @property
    def reached_goal(self) -> int:
        """How many episodes ended at the goal."""
        return self.history.count(goals(self.table))

    @cached_property
    def value_error(self) -> float | None:
        """The root mean square error of the agent's `values()`, if it offers them."""
        return measures.value_error(self.run, self.score)

    @property
    def regret(self) -> float | None:
        """What its episodes earned less than the best behaviour would have, in all."""
        return measures.regret(self.table, self.history)

    @property
    def measures(self) -> dict[str, list[Any]]:
        """Each measure that was asked for, after each of the numbers under "episodes"."""
        return {"episodes": self.monitor.measured_at, **self.monitor.measured}

    @property
    def causes(self) -> list[str]:
        """Why the policy is not optimal, as short names."""
        return [cause.name for cause in self._causes]

    @cached_property
    def advice(self) -> list[str]:
        """The causes in words, with what to change."""
        return list(reservations(self.score)) if self.optimal else [c.advice for c in self._causes]

    @cached_property
    def _causes(self) -> list[Cause]:
        if self.optimal or self.agent.predicts:
            return []
        seeded = self.seeded
        least = self.table.reward.min(where=goals(self.table), initial=math.inf)
        return Diagnosis(
            self.run,
            seeded_agent(seeded.recipe, self.table, seeded.seed).agent
            if stopping.learns(self.agent)
            else self.agent,
            self.score,
            self.mistakes,
            self.settings,
            self.monitor.snapshots if self.stopped in ("episodes", "budget") else [],
            missed_goal=not self.reached_goal and seeded.best_ending < least < math.inf,
        ).causes()

    def save(self, path: PathLike) -> None:
        """Write the agent to an .npz file. A different file of that name is kept as a backup."""
        from rlkatas.saving.writing import save_agent

        save_agent(path, self.table, self.seeded, self.policy, self.history)

    def plot(self, path: PathLike | None = None) -> Figure:
        """Draw the learning curves."""
        from rlkatas.pictures.curves import plot_training

        return plot_training(self.monitor, self.score.best, path)

    def summary(self) -> dict[str, Any]:
        if self._is_unscored:
            return {"episodes": self.episodes, "steps": self.steps, "stopped": self.stopped}
        return super().summary() | {
            "agent": self.run.name,
            "agent_params": self.seeded.recipe.params,
            "settings": self.settings,
            "seed": self.seeded.seed,
            "steps": self.steps,
            "seconds": self.seconds,
            "engine": self.engine,
            "stopped": self.stopped,
            "budget": self.budget,
            "value_error": self.value_error,
            **limited_figures(self, "regret"),
            **({"measures": self.measures} if self.monitor.measured else {}),
            "illegal_steps": self.run.illegal_steps,
            "reached_goal": self.reached_goal,
            "causes": self.causes,
            "advice": self.advice,
        }

    @property
    def _is_unscored(self) -> bool:
        """After Ctrl-C, nobody wants to wait for a large table to be solved."""
        return self.stopped == "interrupted" and self.table.n_transitions > QUICK_TO_SCORE

    def _verdict(self) -> Iterator[str]:
        for name, curve in self.monitor.measured.items():
            episodes = count(self.monitor.measured_at[-1], "episode")
            yield f"After {episodes}, {name} was {number(curve[-1])}."
        if self.agent.predicts:
            yield from self.estimates_in_words()
            return
        yield from super()._verdict()
        yield from (f"{'Even so' if self.optimal else 'Likely cause'}: {c}" for c in self.advice)

    def estimates_in_words(self) -> Iterator[str]:
        """The verdict on an agent that only predicts."""
        yield f"The policy that it evaluates is worth {number(self.value)} from the start."
        yield f"Its estimates are off by {number(self.value_error)} (root mean square)."

    def _illegal_steps(self) -> Iterator[str]:
        if wasted := self.run.illegal_steps:
            yield f"It chose {count(wasted, 'illegal action')}. Each was a wasted, penalised step."

    def _course(self) -> Iterator[str]:
        checkpoints, width = self.monitor.checkpoints, len(f"{self.steps:,}")
        marks = (
            next((c for c in checkpoints if 5 * c.steps >= fifth * self.steps), checkpoints[-1])
            for fifth in range(1, 6 if len(checkpoints) > 5 else 0)
        )
        for mark in dict.fromkeys(marks):
            yield f"  after {mark.steps:>{width},} steps it {mark}"

    def stop_in_words(self) -> str:
        limits = {"budget": self.budget, "longest": self.run.longest_episode}
        return f"Stopped because {WHY_IT_STOPPED[self.stopped].format(**limits)}."

    def __repr__(self) -> str:
        return "\n".join(
            [
                f"Trained {self.run.name} on {self.table.title}: "
                f"{count(self.episodes, 'episode')}, {count(self.steps, 'step')}, "
                f"{self.seconds:.2f} s ({self.engine} engine).",
                *([f"Settings: {settings(self.settings)}"] if self.settings else []),
                *self._course(),
                *self._illegal_steps(),
                self.stop_in_words(),
                *(() if self._is_unscored else self._verdict()),
            ]
        )


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """The outcome of `evaluate`. The means are sampled, and None if no episode ended."""

    note: str | None = None
    """Why fewer episodes were run than were asked for."""

    @property
    def mean_steps(self) -> float | None:
        return self.history.means()["mean_steps"]

    @property
    def mean_penalties(self) -> float | None:
        return self.history.means()["mean_penalties"]

    @property
    def mean_return(self) -> float | None:
        return self.history.means()["mean_return"]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"note": self.note}

    def __repr__(self) -> str:
        lines = [self.note] if self.note else []
        if self.episodes:
            steps, penalties, total, _ = (number(m, 3) for m in self.history.means().values())
            cut = int((~self.history.terminated).sum())
            lines.append(
                f"Over {count(self.episodes, 'episode')} of {self.table.title}, on average: "
                f"{steps} steps, {penalties} penalties, return {total}."
                + (f" {cut:,} met the step limit." if cut else "")
            )
        return "\n".join([*lines, *self._verdict()])
