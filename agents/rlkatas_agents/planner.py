"""What the planners share: they solve the table once, and follow the answer."""

from typing import Annotated, ClassVar, Literal

from numpy.random import Generator

from rlkatas import Agent, Ints, Range, Task, best_fixed_policy, optimise

Gamma = Annotated[float | None, Range(0, 1), "the discount; else what suits the step limit"]


class Planner(Agent):
    """Reads the rules instead of learning from experience."""

    planner = True
    method: ClassVar[Literal["value-iteration", "policy-iteration"]]

    def __init__(self, task: Task, rng: Generator, gamma: Gamma = None) -> None:
        if gamma is None:
            self.actions = best_fixed_policy(task.table, self.method)
        else:
            self.gamma = gamma
            _, self.actions = optimise(task.table, gamma, self.method)

    def act(self, state: int) -> int:
        return int(self.actions[state])

    def policy(self) -> Ints:
        return self.actions
