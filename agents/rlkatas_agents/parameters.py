"""The types, ranges and meanings of the parameters that several agents share."""

from collections.abc import Callable
from typing import Annotated, Literal

from rlkatas import Range

FRACTION, ABOVE_0 = Range(0, 1, exclude_low=True), Range(0, exclude_low=True)

Gamma = Annotated[float | None, Range(0, 1), "the discount; else the task's"]
Alpha = Annotated[float | None, FRACTION, "the learning rate"]
HalfLife = Annotated[float | None, ABOVE_0, "the updates of a value after which alpha has halved"]
InitialQ = Annotated[float | None, "every value before learning"]
Ties = Annotated[Literal["random", "first"], "which of equal actions to take"]
Epsilon = Annotated[
    float | Callable[[int], float] | None,
    Range(0, 1),
    "the share of random actions at the start; constant when given alone",
]
Floor = Annotated[float | None, Range(0, 1), "the value that epsilon decays to"]
Decay = Annotated[float | None, Range(0), "the rate of epsilon's exponential decay, per episode"]
Factor = Annotated[float | None, FRACTION, "what epsilon is multiplied by after each episode"]
Exploring = Annotated[
    Literal["epsilon-greedy", "softmax", "ucb"] | None, "how to explore; else epsilon-greedy"
]
Temperature = Annotated[float | None, ABOVE_0, "for softmax: the higher, the more it explores"]
UcbC = Annotated[float | None, Range(0), "for ucb: the weight of the bonus for rare actions"]
Lambda = Annotated[float, Range(0, 1), "lambda, the traces' decay: 0 is one step, 1 Monte Carlo"]
PlanningSteps = Annotated[int, Range(0, 10_000), "simulated steps per real one"]
