from typing import Annotated, Any

from numpy.random import Generator

from rlkatas import Agent, Range, Task
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import TdPredictor

Steps = Annotated[int, Range(1, 1000), "the rewards in a target, before a value stands in"]


def your_n_steps(code: Code) -> type[Agent]:
    class YourNSteps(TdPredictor):
        def __init__(self, task: Task, rng: Generator, n: Steps = 4, **settings: Any) -> None:
            super().__init__(task, rng, **settings)
            self.n = n

        def end_episode(self) -> None:
            episode = self.states, self.rewards, self.terminated
            code.learn_episode(self.v, *episode, self.n, self.alpha, self.gamma)

    return YourNSteps


EXHIBIT = Exhibit(
    about="Your learn_episode() learns from each episode of random play, once it is over.",
    env="random-walk",
    agent=your_n_steps,
    env_params={"length": 19, "left_reward": -1},
    agent_params={"alpha": 0.3, "alpha_half_life": 10},
    episodes=1000,
    gamma=0.9,  # at 1, a mistake with the discount would not show
)
