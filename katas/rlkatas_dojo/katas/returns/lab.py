import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Task
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import Predictor, floats


def your_returns(code: Code) -> type[Agent]:
    class YourReturns(Predictor):
        def __init__(self, task: Task, rng: Generator) -> None:
            super().__init__(task, rng)
            self.counts = np.zeros(task.n_states)

        def end_episode(self) -> None:
            steps = len(self.rewards)
            returns = floats(code.step_returns(self.rewards, self.gamma), "step_returns", steps)
            for state, sample in zip(self.states[:-1], returns, strict=True):
                self.counts[state] += 1
                self.v[state] += (sample - self.v[state]) / self.counts[state]

    return YourReturns


EXHIBIT = Exhibit(
    about="After each episode of random play, your step_returns() scores every step. A state's "
    "value is the mean of its returns so far, which miss whatever a step limit cuts off.",
    env="gridworld",
    agent=your_returns,
    episodes=4000,
    gamma=0.9,  # at 1, a mistake with the discount would not show
)
