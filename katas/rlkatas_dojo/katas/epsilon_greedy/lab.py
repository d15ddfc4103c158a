import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Task
from rlkatas_agents import parameters as p
from rlkatas_agents.choices import ILLEGAL
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import Epsilon, index


def your_choices(code: Code) -> type[Agent]:
    class YourChoices(QLearning):
        def __init__(
            self,
            task: Task,
            rng: Generator,
            epsilon: Epsilon = 0.1,
            alpha: p.Alpha = None,
            gamma: p.Gamma = None,
            initial_q: p.InitialQ = None,
        ) -> None:
            super().__init__(task, rng, alpha, gamma, epsilon, initial_q=initial_q)

        def act(self, state: int) -> int:
            legal = np.flatnonzero(self.q[state] != ILLEGAL)
            choice = code.epsilon_greedy(self.q[state, legal], self.epsilon, self.rng)
            return int(legal[index(choice, "epsilon_greedy", len(legal))])

    return YourChoices


EXHIBIT = Exhibit(
    about="Your epsilon_greedy() picks every action, from the values of the legal ones. The kit's "
    "Q-learning learns from what follows.",
    env="taxi",
    agent=your_choices,
)
