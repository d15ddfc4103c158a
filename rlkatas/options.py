"""The settings that several commands share, and their allowed ranges."""

from collections.abc import Callable
from types import NoneType
from typing import Literal

from rlkatas_registry import Parameter, Range

StepLimit = int | Literal["default"] | None
"""A number of steps, the environment's own limit, or None for no limit."""

EngineChoice = Literal["auto", "python", "compiled"]

Progress = Callable[[str, int, int], None]
"""Called now and then with what is being counted, how many are done, and how many there may be."""

EPISODES = Parameter("episodes", (int,), range=Range(1, 50_000_000))
BUDGET = Parameter("budget", (int,), range=Range(1, 10**12))
MAX_STEPS = Parameter("max_steps", (int, NoneType, Literal["none"]), range=Range(1, 10_000_000))
SEED = Parameter("seed", (int,), range=Range(0))
GAMMA = Parameter("gamma", (float,), range=Range(0, 1))
EPSILON = Parameter("epsilon", (float,), range=Range(0, 1))
ENGINE = Parameter("engine", (EngineChoice,))

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".jpg")
REPLAY_SUFFIXES = (".gif", ".txt")
