"""What training and evaluation return."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rlkatas.arrays import Policy
from rlkatas.files import PathLike
from rlkatas.runner import advice, stopping
from rlkatas.runner.run import History, Run
from rlkatas.solver.mistakes import Mistakes
from rlkatas.solver.scores import Score
from rlkatas.tables.table import Table
from rlkatas.wording import count, number
from rlkatas_registry import Agent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from rlkatas.runner.trainee import Trainee

MISTAKES_SHOWN, MISTAKES_IN_JSON = 5, 1000

WHY_IT_STOPPED = {
    "episodes": "it ran all the episodes asked for",
    "optimal": "the policy is optimal",
    "plateau": "the exact score stopped improving",
    "budget": "it met the budget of {budget:,} steps",
    "endless": "an episode ran for {longest:,} steps, so the agent seems to loop for ever",
    "interrupted": "it was interrupted; what it learned is kept",
}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A policy, its exact score, and the episodes that were run."""

    table: Table
    policy: Policy
    score: Score
    history: History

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
    def mistakes(self) -> Mistakes | tuple[()]:
        """The reachable states where the policy goes wrong."""
        return () if self.optimal else Mistakes(self.table, self.policy)

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        return {
            "environment": self.table.name,
            "env_params": self.table.params,
            "max_steps": self.table.max_steps,
            "episodes": self.episodes,
            **self.history.means(),
            "greedy_return": self.greedy_return,
            "optimal_return": self.optimal_return,
            "optimal": self.optimal,
            "wrong_states": len(self.mistakes),
            "mistakes": [asdict(mistake) for mistake in self.mistakes[:MISTAKES_IN_JSON]],
        }

    def _verdict(self) -> Iterator[str]:
        yield str(self.score)
        if self.mistakes:
            worst = "" if len(self.mistakes) <= MISTAKES_SHOWN else " The worst:"
            yield f"It goes wrong in {count(len(self.mistakes), 'reachable state')}.{worst}"
            yield from (f"  {mistake}" for mistake in self.mistakes[:MISTAKES_SHOWN])


@dataclass(frozen=True, eq=False, repr=False)
class Training(Result):
    """The outcome of `train`."""

    trainee: Trainee
    run: Run
    stopped: stopping.Reason
    budget: int
    steps_to_optimal: int | None
    """The steps taken when the policy was first seen to be optimal, if it was being scored."""
    scores: list[tuple[int, int, float | None]] = field(default_factory=list)
    """(episodes, steps, greedy return) each time that the policy was scored."""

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
    def advice(self) -> list[str]:
        """The likely causes, if the policy is short of the optimum."""
        if self.optimal:  # which means little if the step limit puts the goal out of reach
            return list(filter(None, [advice.short_limit(self.table)]))
        return list(advice.likely_causes(self.run, self.policy))

    def save(self, path: PathLike) -> None:
        """Write the agent to an .npz file. A different file of that name is kept as a backup."""
        from rlkatas.saving.writing import save_training

        save_training(self, path)

    def plot(self, path: PathLike | None = None) -> Figure:
        """Draw the learning curves."""
        from rlkatas.pictures.curves import plot_training

        return plot_training(self, path)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "agent": self.run.name,
            "agent_params": self.trainee.recipe.params,
            "seed": self.trainee.seed,
            "steps": self.steps,
            "seconds": self.seconds,
            "engine": self.engine,
            "stopped": self.stopped,
            "budget": self.budget,
            "advice": self.advice,
        }

    def _course(self) -> Iterator[str]:
        if len(self.scores) > 5:
            for fifth in range(1, 6):
                _, steps, earned = next(s for s in self.scores if 5 * s[1] >= fifth * self.steps)
                yield f"  after {steps:>{len(f'{self.steps:,}')},} steps it scored {number(earned)}"

    def __repr__(self) -> str:
        limits = {"budget": self.budget, "longest": self.run.longest_episode}
        return "\n".join(
            [
                f"Trained {self.run.name} on {self.table.title}: "
                f"{count(self.episodes, 'episode')}, {count(self.steps, 'step')}, "
                f"{self.seconds:.2f} s ({self.engine} engine).",
                *self._course(),
                f"Stopped because {WHY_IT_STOPPED[self.stopped].format(**limits)}.",
                *self._verdict(),
                *(f"{'Even so' if self.optimal else 'Likely cause'}: {c}" for c in self.advice),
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
            steps, penalties, total = (
                number(round(m or 0, 3)) for m in self.history.means().values()
            )
            cut = int((~self.history.terminated).sum())
            lines.append(
                f"Over {count(self.episodes, 'episode')} of {self.table.title}, on average: "
                f"{steps} steps, {penalties} penalties, return {total}."
                + (f" {cut:,} met the step limit." if cut else "")
            )
        return "\n".join([*lines, *self._verdict()])
