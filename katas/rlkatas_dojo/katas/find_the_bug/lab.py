from collections.abc import Callable
from typing import Annotated, Any, Literal

from numpy.random import Generator

from rlkatas import Agent, Step, Task
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.train_and_evaluate.gym_like import TableEnv
from rlkatas_dojo.katas.train_and_evaluate.rerunning import Rerunner

Learner = Annotated[
    Literal["lake_walker", "trail_finder", "maze_runner", "courier", "patroller"],
    "which of your functions trains",
]


class AsSimulator:
    """The kit's interface in place of Gymnasium's."""

    def __init__(self, env: TableEnv) -> None:
        self.env, self.over = env, False
        self.n_states, self.n_actions = int(env.observation_space.n), int(env.action_space.n)

    def reset(self, *, seed: int | None = None) -> int:
        self.state, self.over = self.env.reset(seed=seed)[0], False
        return self.state

    def step(self, action: int) -> Step:
        self.state, reward, terminated, truncated, _ = self.env.step(action)
        self.over = terminated or truncated
        return Step(self.state, reward, terminated, truncated and not terminated)


def your_learner(code: Code) -> type[Agent]:
    class YourLearner(Rerunner):
        def __init__(
            self, task: Task, rng: Generator, learner: Learner = "lake_walker", **settings: Any
        ) -> None:
            super().__init__(task, rng, **settings)
            self.name = learner

        def trainer(self, env: TableEnv) -> tuple[Callable[..., Any], object]:
            return getattr(code, self.name), AsSimulator(env)

    return YourLearner


EXHIBIT = Exhibit(
    about="The learner that you pick runs from scratch, out of sight, each time the count of "
    "episodes has grown by a quarter. You see only its table, and the kit playing epsilon-greedily "
    "on it, so not every bug shows in every environment.",
    env="frozen-lake",
    agent=your_learner,
    env_params={"slippery": False},
    agent_params={"epsilon": 0.5},
    episodes=1000,
)
