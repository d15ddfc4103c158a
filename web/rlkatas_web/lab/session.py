"""The lab as the page drives it: open some settings, then advance, step or drive."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from rlkatas import RlkatasError
from rlkatas_dojo.grading.crashes import timeout, verdict_on
from rlkatas_dojo.grading.prints import Prints
from rlkatas_registry import explain, natural_of
from rlkatas_web.clock import slowness, time_limit
from rlkatas_web.dojo.calls import on_the_page
from rlkatas_web.isolation import listening
from rlkatas_web.lab.choices import Choices, Settings
from rlkatas_web.lab.comparison import Comparison
from rlkatas_web.lab.controls import controls_of, in_use
from rlkatas_web.lab.driving import Drive
from rlkatas_web.lab.experiment import Experiment
from rlkatas_web.lab.reports import ending_of, step_in_words
from rlkatas_web.lab.working import Working
from rlkatas_web.lab.world import scene_of, world_of
from rlkatas_web.site import Site

SECONDS = 8  # for one call into a learner's code
TURN_SECONDS, EPISODE_SECONDS = 0.1, 0.5

Data = dict[str, Any]


class Lab:
    """Holds one experiment at a time."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def open(self, settings: Settings, files: dict[str, str]) -> Data:
        """As much as can be made of the settings, and the `problem` with the rest."""
        self._choices = choices = Choices(self._site, settings, files)
        self._prints, self._step, self._frame_seconds = Prints(), dict[str, Any](), 0.0
        opened: Data = {}
        try:
            with self._guarded():
                opened["env_controls"] = controls_of(choices.env[1])
                opened["map_letters"] = dict(getattr(choices.env[1], "map_letters", {})) or None
                opened["agent_controls"] = controls_of(choices.agent[1])
                opened["world"] = world_of(choices.table)
                self._experiment = experiment = Experiment(choices)
                self._drive = Drive(choices.table, choices.seed)
                self._state = int(choices.table.start_state[0])
                opened["env_used"] = in_use(vars(natural_of(choices.table.rules)))
                opened["agent_used"] = in_use(experiment.seeded.settings())
                opened["exact"] = self._comparison().exact()
                opened["best"] = experiment.score().best
                opened["has_value"] = experiment.score().optimal_value is not None
                opened["frame"] = self._frame()
        except RlkatasError as error:
            opened["problem"] = str(error)
        return opened

    def advance(self, steps: int) -> Data:
        """At most this many steps. It returns soon, so that the page can be drawn or paused."""
        with self._guarded():
            self._experiment.advance(steps, max(TURN_SECONDS, 2 * self._frame_seconds))
            state, self._step, began = self._experiment.run.state, {}, time.monotonic()
            self._state = self._state if state is None else state
            frame = self._frame()
            self._frame_seconds = time.monotonic() - began
            return frame

    def step(self) -> Data:
        """One step, with its working."""
        with self._guarded():
            self._take_a_worked_step()
            return self._frame()

    def finish_episode(self) -> Data:
        """The steps up to the episode's last, from which some agents learn all that they do.

        In a long episode it returns before that, to be called again.
        """
        with self._guarded():
            run, deadline = self._experiment.run, time.monotonic() + EPISODE_SECONDS
            self._take_a_worked_step()
            while run.state is not None and not run.endless and time.monotonic() < deadline:
                self._take_a_worked_step()
            return self._frame()

    def inspect(self, state: int) -> Data:
        with self._guarded():
            description = self._choices.table.describe(state)
            now = self._comparison()
            found = {"actions": now.of_state(state), "mistake": now.mistake_in(state)}
            return {"state": state, "description": description} | found

    def drive(self, action: int | None = None) -> Data:
        """Take an action, or with none begin an episode."""
        with self._guarded():
            return self._drive.restart() if action is None else self._drive.take(action)

    def _take_a_worked_step(self) -> None:
        before, working = self._comparison(), Working(self._choices.folder)
        with working.watching():
            self._experiment.take_a_step()
        if working.transition:
            self._state = int(working.transition[3])
            self._step = step_in_words(self._choices.table, working, before, self._comparison())
        self._experiment.move_on()

    def _comparison(self) -> Comparison:
        return Comparison(self._experiment.run, self._experiment.score())

    def _frame(self) -> Data:
        experiment, run = self._experiment, self._experiment.run
        score, figure = experiment.score(), experiment.figure()
        return {
            "episodes": run.episodes,
            "steps": run.steps,
            "scene": scene_of(run.table, self._state),
            "learned": Comparison(run, score).learned(),
            "score": figure,
            "is_within_limit": not run.agent.predicts and score.value is None,
            "is_optimal": not run.agent.predicts and bool(score.optimal),
            "curves": experiment.curves(figure),
            "step": self._step or None,
            "ending": experiment.result and ending_of(experiment.result),
            "output": str(self._prints),
        }

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Whatever goes wrong becomes one message, in the dojo's words if it is the learner's."""
        choices, seconds, expired = self._choices, SECONDS * slowness(), list[str]()

        def on_expiry(frame: FrameType) -> None:
            owners = (code for code in choices.codes if code._owns(frame.f_code.co_filename))
            expired.append(timeout(seconds, next(owners, None), frame).message)

        try:
            with listening(self._prints), time_limit(seconds, choices.folder, on_expiry):
                yield
        except BaseException as error:
            raise RlkatasError(expired[0] if expired else self._in_words(error)) from error

    def _in_words(self, error: BaseException) -> str:
        origin = error.__cause__ or error
        files = [frame.filename for frame in traceback.extract_tb(origin.__traceback__)]
        files += [origin.filename or ""] if isinstance(origin, SyntaxError) else []
        for code in self._choices.codes:
            if any(map(code._owns, files)) or not isinstance(origin, Exception):
                return on_the_page(verdict_on(origin, code).message)
        return explain(error)
