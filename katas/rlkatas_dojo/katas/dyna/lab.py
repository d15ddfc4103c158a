from typing import Any

from numpy.random import Generator

from rlkatas import Agent, Task
from rlkatas_agents.parameters import PlanningSteps
from rlkatas_agents.value_learner import ValueLearner
from rlkatas_dojo import Code, Exhibit


def your_dyna(code: Code) -> type[Agent]:
    class YourDyna(ValueLearner):
        def __init__(
            self, task: Task, rng: Generator, planning_steps: PlanningSteps = 5, **settings: Any
        ) -> None:
            super().__init__(task, rng, **settings)
            self.planning_steps = planning_steps
            self.model: dict[tuple[int, int], tuple[float, int, bool]] = {}

        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            step = int(state), action, float(reward), int(next_state), bool(terminated)
            settings = self.planning_steps, self.learning_rate.step(state, action), self.gamma
            code.dyna_step(self.q, self.model, *step, *settings, self.rng)

    return YourDyna


EXHIBIT = Exhibit(
    about="Your dyna_step() learns from every real step, and then plans from its memories. It "
    "keeps one outcome for each action, which suits environments without chance.",
    env="gridworld",
    agent=your_dyna,
    env_params={"map": "dyna-maze"},
    episodes=100,
)
