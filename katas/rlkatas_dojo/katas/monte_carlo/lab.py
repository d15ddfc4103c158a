import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Task
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import Predictor, floats

BATCH = 5  # handing over every episode so far would take longer each time


def your_averages(code: Code) -> type[Agent]:
    class YourAverages(Predictor):
        def __init__(self, task: Task, rng: Generator) -> None:
            super().__init__(task, rng)
            self.batch: list[list[tuple[int, int, float]]] = []
            self.earlier = np.zeros(task.n_states)  # the values before this batch
            self.visits, self.batch_visits = np.zeros((2, task.n_states))

        def end_episode(self) -> None:
            left = self.states[:-1]
            self.batch.append(list(zip(left, self.actions, self.rewards, strict=True)))
            for counts in (self.visits, self.batch_visits):
                counts[np.unique(left)] += 1
            means = code.state_values(self.batch, self.n_states, self.gamma)
            change = floats(means, "state_values", self.n_states) - self.earlier
            self.v = self.earlier + change * self.batch_visits / self.visits.clip(min=1)
            if len(self.batch) == BATCH:
                self.batch, self.earlier, self.batch_visits[:] = [], self.v, 0

    return YourAverages


EXHIBIT = Exhibit(
    about="After each episode of random play, your state_values() gets the latest batch of up to "
    f"{BATCH} episodes. The values shown are the mean over all batches, weighted by first visits. "
    "They miss whatever a step limit cuts off.",
    env="gridworld",
    agent=your_averages,
    episodes=4000,
    gamma=0.9,  # at 1, a mistake with the discount would not show
)
