"""The trials for the kata `tuning`. They are in a module so that any worker can import them."""

import json
import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import rlkatas

Setting = tuple[float, ...]


@dataclass(frozen=True)
class LoggedTrial:
    """Looks its score up, and notes who asked. Any seed that it does not know scores 0."""

    scores: dict[tuple[Setting, int], float]
    log: Path  # a folder with a file per worker, since on Windows appends overwrite each other

    def __call__(self, setting: Setting, seed: int) -> float:
        call = tuple(map(float, setting)), int(seed)
        with (self.log / worker()).open("a", encoding="utf-8") as lines:
            lines.write(json.dumps([*call, worker()]) + "\n")
        return self.scores.get(call, 0.0)

    def calls(self) -> list[list[Any]]:
        """The setting, the seed and the worker of each call so far."""
        texts = (file.read_text(encoding="utf-8") for file in sorted(self.log.iterdir()))
        return [json.loads(line) for text in texts for line in text.splitlines()]


def worker() -> str:
    return f"{os.getpid()} {threading.get_ident()}"


def taxi_trial(setting: Setting, seed: int) -> float:
    """The mean return of a short run."""
    params = dict(zip(("alpha", "gamma", "epsilon"), setting, strict=True))
    run = rlkatas.train("taxi", "q-learning", {}, params, episodes=200, seed=seed)
    return float(run.history.returns.mean())


@dataclass(frozen=True)
class SolitaryTrial(LoggedTrial):
    """Leaves a file named `crowded` in `room` if two calls are ever under way at once."""

    room: Path

    def __call__(self, setting: Setting, seed: int) -> float:
        try:
            (self.room / "busy").mkdir()
        except FileExistsError:
            (self.room / "crowded").touch()
        else:
            time.sleep(0.004)  # long enough for another worker to come in
            (self.room / "busy").rmdir()
        return super().__call__(setting, seed)
