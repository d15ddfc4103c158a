"""The settings that several commands share, and their allowed ranges."""

from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType
from typing import Literal

from rlkatas_registry import Parameter, Range, RlkatasError

StepLimit = int | Literal["default"] | None
"""A number of steps, the environment's own limit, or None for no limit."""

EngineChoice = Literal["auto", "python", "compiled"]

Progress = Callable[[str, int, int], None]
"""Called now and then with what is being counted, how many are done, and how many there may be."""

LONGEST_EPISODE = 10_000_000
EPISODES = Parameter("episodes", (int,), range=Range(1, 50_000_000))
BUDGET = Parameter("budget", (int,), range=Range(1, 10**12))
MAX_STEPS = Parameter(
    "max_steps", (int, NoneType, Literal["none"]), range=Range(1, LONGEST_EPISODE)
)
SEED = Parameter("seed", (int,), range=Range(0))
GAMMA = Parameter("gamma", (float,), range=Range(0, 1))
EPSILON = Parameter("epsilon", (float,), range=Range(0, 1))
ENGINE = Parameter("engine", (EngineChoice,))

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".jpg")
REPLAY_SUFFIXES = (".gif", ".txt")


@dataclass(frozen=True)
class Length:
    """How long to train: exactly `episodes`, or else until done or for `budget` steps."""

    episodes: int | None = None
    budget: int | None = None

    @classmethod
    def checked(cls, episodes: int | None, budget: int | None) -> "Length":
        if episodes is not None and budget is not None:
            raise RlkatasError("Give a number of episodes or a budget of steps, not both.")
        return cls(
            None if episodes is None else EPISODES.check(episodes),
            None if budget is None else BUDGET.check(budget),
        )
