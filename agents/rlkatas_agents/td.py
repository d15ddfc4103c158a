"""True online TD(lambda) (van Seijen and Sutton, 2014; Sutton and Barto, 2018, section 12.5).

At lambda 0 it is TD(0). At lambda 1 it ends each episode with exactly the values of every-visit
Monte Carlo, which TD(lambda) with accumulating traces only comes near.
"""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Floats, Task
from rlkatas_agents import defaults
from rlkatas_agents import parameters as p
from rlkatas_agents.learning_rates import rate_for
from rlkatas_agents.random_agent import RandomAgent
from rlkatas_agents.traces import Traces


class Td(RandomAgent):
    """Predicts each state's value under the random policy, from TD(0) to Monte Carlo."""

    compilable = True
    predicts = True
    saved_state: ClassVar[Mapping[str, str]] = {"v": "v", "updates": "learning_rate.updates"}

    def __init__(
        self,
        task: Task,
        rng: Generator,
        alpha: p.Alpha = None,
        alpha_half_life: p.HalfLife = None,
        lam: p.Lambda = defaults.TD_LAMBDA,
        initial_value: Annotated[float, "every value before learning"] = 0.0,
    ) -> None:
        super().__init__(task, rng)
        self.gamma, self.v = float(task.gamma), np.full(task.n_states, float(initial_value))
        usual = defaults.ALPHA_HALF_LIFE
        self.learning_rate = rate_for(alpha, alpha_half_life, usual, (task.n_states, 1))
        self.traces = Traces(task.n_states, self.gamma * lam)
        self.last_change = 0.0  # by how much the last step moved the value of the state it led to

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        v, traces = self.v, self.traces
        alpha, future = self.learning_rate.step(state, 0), 0.0 if terminated else v[next_state]
        td_error = reward + self.gamma * future - v[state]
        traces.put(state, alpha + (1 - alpha) * traces.get(state))  # a dutch trace
        for slot in range(traces.size):
            v[traces.keys[slot]] += (td_error + self.last_change) * traces.weights[slot]
        v[state] -= alpha * self.last_change
        self.last_change = v[next_state] - future
        traces.fade()

    def end_episode(self) -> None:
        self.traces.clear()
        self.last_change = 0.0

    def values(self) -> Floats:
        return self.v

    def derived_settings(self) -> Mapping[str, object]:
        return self.learning_rate.settings()
