from typing import Annotated, Any

from numpy.random import Generator

from rlkatas import Agent, Task
from rlkatas_agents.parameters import Lambda
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import TdPredictor


def your_traces(code: Code) -> type[Agent]:
    class YourTraces(TdPredictor):
        def __init__(
            self,
            task: Task,
            rng: Generator,
            lam: Lambda = 0.8,
            replacing: Annotated[bool, "a visit sets the trace to 1, instead of adding 1"] = False,
            **settings: Any,
        ) -> None:
            super().__init__(task, rng, **settings)
            self.lam, self.replacing = lam, replacing

        def end_episode(self) -> None:
            episode = self.states, self.rewards, self.terminated
            code.learn_episode(self.v, *episode, self.lam, self.alpha, self.gamma, self.replacing)

    return YourTraces


EXHIBIT = Exhibit(
    about="Your learn_episode() learns from each episode of random play, once it is over.",
    env="random-walk",
    agent=your_traces,
    env_params={"length": 19, "left_reward": -1},
    agent_params={"alpha": 0.2, "alpha_half_life": 10},
    episodes=1000,
    gamma=0.9,  # at 1, a mistake with the discount would not show
)
