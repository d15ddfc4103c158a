from typing import Annotated

from numpy.random import Generator

from rlkatas import Agent, Range, Task
from rlkatas_agents import parameters as p
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Exhibit, real


def your_schedule(code: Code) -> type[Agent]:
    class YourSchedule(QLearning):
        def __init__(
            self,
            task: Task,
            rng: Generator,
            epsilon: Annotated[float, Range(0, 1), "your schedule's start"] = 1.0,
            epsilon_min: Annotated[float, Range(0, 1), "your schedule's floor"] = 0.01,
            epsilon_decay: Annotated[float, Range(0), "your schedule's decay"] = 0.01,
            alpha: p.Alpha = None,
            gamma: p.Gamma = None,
            initial_q: p.InitialQ = None,
        ) -> None:
            given = epsilon, epsilon_min, epsilon_decay
            super().__init__(task, rng, alpha, gamma, *given, initial_q)
            self.schedule = code.Schedule(*given)
            self.epsilons: list[float] = []  # one for each episode

        def start_episode(self, episode: int) -> None:
            """The kit's own schedule has no say."""

        def act(self, state: int) -> int:
            self.exploration.epsilon = real(self.schedule.epsilon(), "What epsilon() returns")
            return super().act(state)

        def end_episode(self) -> None:
            self.epsilons.append(self.epsilon)
            self.schedule.end_episode()

    return YourSchedule


EXHIBIT = Exhibit(
    about="Your Schedule sets epsilon for the kit's Q-learning: epsilon() runs before every "
    "action, and end_episode() after every episode.",
    env="taxi",
    agent=your_schedule,
)
