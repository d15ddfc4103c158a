from typing import Annotated, Any

from numpy.random import Generator

from rlkatas import Agent, Environment, Range, Task
from rlkatas.authoring import check_parameters
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Exhibit, Wrong, real, show
from rlkatas_envs.hanoi import Hanoi


def your_settings(code: Code) -> tuple[dict[str, Any], int]:
    """Q-learning's parameters, and the step limit."""
    params = code.settings()
    if not isinstance(params, dict) or "max_steps" not in params:
        raise Wrong(f"settings() must be a dict that includes max_steps, not {show(params)}.")
    params = dict(params)
    return params, int(real(params.pop("max_steps"), "max_steps"))


def your_limit(code: Code) -> type[Environment]:
    class HanoiWithYourLimit(Hanoi):
        def __init__(
            self, disks: Annotated[int, Range(1, 8), "there are 3^disks states"] = 7
        ) -> None:
            super().__init__(disks)
            _, self.max_steps = your_settings(code)

    return HanoiWithYourLimit


def your_learner(code: Code) -> type[Agent]:
    class YourSettings(QLearning):
        def __init__(self, task: Task, rng: Generator) -> None:
            self.given = check_parameters(QLearning, "settings()", your_settings(code)[0])
            super().__init__(task, rng, **self.given)

        def derived_settings(self) -> dict[str, object]:
            return self.given | super().derived_settings()

    return YourSettings


EXHIBIT = Exhibit(
    about="The kit's Q-learning trains with your settings(), and your max_steps cuts each episode "
    "short. To change a setting, edit your code.",
    env=your_limit,
    agent=your_learner,
    episodes=5000,
)
