from typing import Annotated, Any, Literal

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Task
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import TdPredictor

Method = Annotated[Literal["td", "monte-carlo"], "your td_episode(), or your mc_episode()"]


def your_predictor(code: Code) -> type[Agent]:
    class YourPredictor(TdPredictor):
        def __init__(
            self, task: Task, rng: Generator, method: Method = "td", **settings: Any
        ) -> None:
            super().__init__(task, rng, **settings)
            self.method, self.estimates = method, self.v.tolist()
            self.steps: list[tuple[int, float, int, bool]] = []

        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            step = int(state), float(reward), int(next_state), bool(terminated)
            if self.method == "td":
                code.td_episode(self.estimates, [step], self.alpha, self.gamma)
            else:
                self.steps.append(step)

        def end_episode(self) -> None:
            if self.steps:
                code.mc_episode(self.estimates, self.steps, self.alpha, self.gamma)
                self.steps = []

        def values(self) -> Floats:
            return np.array(self.estimates, float)

    return YourPredictor


EXHIBIT = Exhibit(
    about="Your td_episode() learns from each step of random play as it happens. If method is "
    "monte-carlo, your mc_episode() learns from each whole episode instead.",
    env="random-walk",
    agent=your_predictor,
    agent_params={"alpha_half_life": 100, "initial_value": 0.5},
    episodes=3000,
    gamma=0.9,  # at 1, a mistake with the discount would not show
)
