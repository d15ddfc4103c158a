from typing import Any

from numpy.random import Generator

from rlkatas import Agent, Task
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import ListPlanner, floats, require_settling, tolerance_for


def your_sweeps(code: Code) -> type[Agent]:
    class YourSweeps(ListPlanner):
        def __init__(self, task: Task, rng: Generator, **settings: Any) -> None:
            super().__init__(task, rng, **settings)
            require_settling(self.table, self.gamma, "the values")

        def start_episode(self, episode: int) -> None:
            if tolerance := tolerance_for(episode):
                values = code.value_iteration(self.lists, self.gamma, tolerance)
                self.v = floats(values, "value_iteration", len(self.lists))
                actions = code.best_actions(self.lists, self.v.tolist(), self.gamma)
                self.actions = self.checked_policy(actions, "best_actions")

    return YourSweeps


EXHIBIT = Exhibit(
    about="Before each episode, your value_iteration() solves the rules and your best_actions() "
    "picks the moves. The tolerance starts at 0.5 and halves each time, down to about 1e-7.",
    env="frozen-lake",
    agent=your_sweeps,
    episodes=25,
)
