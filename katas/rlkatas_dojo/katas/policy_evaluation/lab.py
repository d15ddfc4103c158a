import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Task
from rlkatas_agents.random_agent import RandomAgent
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import floats, lists_of, require_settling, tolerance_for


def your_evaluation(code: Code) -> type[Agent]:
    class YourEvaluation(RandomAgent):
        planner = predicts = True

        def __init__(self, task: Task, rng: Generator) -> None:
            super().__init__(task, rng)
            self.lists, self.gamma = lists_of(task), float(task.gamma)
            self.v = np.zeros(task.n_states)
            chain = task.table.following(self.policy())
            require_settling(chain, self.gamma, "the random policy's values")

        def start_episode(self, episode: int) -> None:
            if tolerance := tolerance_for(episode):
                values = code.evaluate(self.lists, self.policy().tolist(), self.gamma, tolerance)
                self.v = floats(values, "evaluate", self.n_states)

        def values(self) -> Floats:
            return self.v

    return YourEvaluation


EXHIBIT = Exhibit(
    about="Before each episode, your evaluate() works out the random policy's values from the "
    "rules alone. The tolerance starts at 0.5 and halves each time, down to about 1e-7.",
    env="gridworld",
    agent=your_evaluation,
    episodes=25,
    gamma=0.9,  # at 1, a mistake with the discount would not show
)
