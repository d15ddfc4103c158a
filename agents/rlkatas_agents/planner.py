"""What the planners share: they solve the table once, and follow the answer."""

from typing import Annotated, ClassVar, Literal

from numpy.random import Generator

from rlkatas import Agent, Ints, Range, Task, best_policy, optimise

Gamma = Annotated[float | None, Range(0, 1), "the discount; else the task's"]


class Planner(Agent):
    """Reads the rules instead of learning from experience."""

    planner = True
    method: ClassVar[Literal["value-iteration", "policy-iteration"]]

    def __init__(self, task: Task, rng: Generator, gamma: Gamma = None) -> None:
        self.gamma = task.gamma if gamma is None else gamma
        values, self.actions = optimise(task.table, self.gamma, self.method)
        if not abs(task.table.from_start(values)) < float("inf"):
            self.actions = best_policy(task.table)

    def act(self, state: int) -> int:
        return int(self.actions[state])

    def policy(self) -> Ints:
        return self.actions
