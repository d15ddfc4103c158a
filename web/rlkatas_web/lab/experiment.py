"""`rlkatas.train`, taken a piece at a time. However it is cut, the result is the same."""

import time
from typing import Any

import numpy as np

from rlkatas import Score, Training
from rlkatas.runner import measures
from rlkatas.runner.course import Course
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas.solver.scores import finite
from rlkatas_web.lab.choices import Choices

CURVE_POINTS = 150
QUICK_TO_SCORE = 5_000  # transitions


class Experiment:
    def __init__(self, choices: Choices) -> None:
        self._course = Course(choices.length, "python", keeps_snapshots=True)
        self.seeded = seeded_agent(choices.recipe, choices.table, choices.seed)
        self._monitor = self._course.begin(choices.table, self.seeded, "python")
        self.run, self._stages = self._monitor.run, self._course.stages(self._monitor)
        self._stage, self._piece = next(self._stages), 1
        self._scores: dict[int, float | None] = {}  # by episodes
        self._next_point = 0
        self.result: Training | None = None
        self.move_on()

    def advance(self, steps: int, seconds: float) -> None:
        """Take this many more steps, unless the run stops or the time is up first."""
        run, goal, deadline = self.run, self.run.steps + steps, time.monotonic() + seconds
        while not self.result and run.steps < goal and (began := time.monotonic()) < deadline:
            end = min(goal, run.steps + self._piece)
            run.advance(min(self._stage[0], self._next_point), min(self._stage[1], end))
            if time.monotonic() - began > seconds / 2:
                self._piece = max(1, self._piece // 2)
            elif end < goal and run.steps == end:
                self._piece *= 2
            self.move_on()

    def take_a_step(self) -> None:
        """Only the step itself, so that it can be watched. Call `move_on` after it."""
        self.run.advance(self._stage[0], min(self._stage[1], self.run.steps + 1))

    def move_on(self) -> None:
        """Score the run and stop it, if either is due."""
        try:
            while not self.result and not self.run.is_short_of(*self._stage):
                self._stage = next(self._stages)
        except StopIteration as end:
            self.result = Training(
                self.score(), self.run.history, self.seeded, self._monitor, self._course.length,
                end.value,
            )  # fmt: skip
        if self.run.episodes >= self._next_point:
            self._scores[self.run.episodes] = self.figure()
            is_large = self.run.table.n_transitions > QUICK_TO_SCORE
            self._next_point = self.run.episodes + 1 + self.run.episodes // (3 if is_large else 20)

    def score(self) -> Score:
        return self._monitor.score()

    def figure(self) -> float | None:
        """A predictor's error, or else what the policy earns."""
        score = self.score()
        if self.run.agent.predicts:
            return measures.value_error(self.run, score)
        if score.objective is not None or score.best is None:
            return score.objective
        # A tight step limit cuts a loop's losses, and must not make it look better than the best.
        return score.greedy_return if score.earned < score.best else None

    def curves(self, latest: float | None) -> dict[str, Any]:
        """Each as its episodes and its figures. The scores end with `latest`."""
        history = self.run.history
        edges = np.unique(np.linspace(0, len(history), CURVE_POINTS + 1).astype(int))
        means = history.binned(edges)[-1] if len(history) else []
        scores = self._scores | {self.run.episodes: latest}
        return {
            "returns": [edges[1:].tolist(), [finite(float(mean)) for mean in means]],
            "scores": [list(scores), list(scores.values())],
        }
