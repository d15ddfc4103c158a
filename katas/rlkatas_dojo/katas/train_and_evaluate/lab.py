from collections.abc import Callable
from typing import Any

from rlkatas import Agent
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.train_and_evaluate.gym_like import TableEnv
from rlkatas_dojo.katas.train_and_evaluate.rerunning import Rerunner


def your_training(code: Code) -> type[Agent]:
    class YourTraining(Rerunner):
        def trainer(self, env: TableEnv) -> tuple[Callable[..., Any], object]:
            return code.train, env

    return YourTraining


EXHIBIT = Exhibit(
    about="Your train() runs from scratch, out of sight, each time the count of episodes has grown "
    "by a quarter. You see the table that it returns, and the kit playing epsilon-greedily on it.",
    env="hanoi",
    agent=your_training,
    agent_params={"alpha": 1.0, "epsilon": 0.5},
    episodes=200,
)
