import numpy as np

from rlkatas import Agent
from rlkatas_agents.choices import ILLEGAL
from rlkatas_agents.double_q import DoubleQ
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import floats


def your_tables(code: Code) -> type[Agent]:
    class YourTables(DoubleQ):
        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            (q1, q2), row = self.halves, self.q[state]
            step = state, action, reward, next_state, terminated
            code.learn(q1, q2, *step, self.learning_rate.step(state, action), self.gamma, self.rng)
            means = floats(code.action_values(q1, q2, state), "action_values", len(row))
            np.copyto(row, means, where=row != ILLEGAL)

    return YourTables


EXHIBIT = Exhibit(
    about="Your learn() teaches every step to one of two tables. Your action_values() gives the "
    "values that are shown and acted on.",
    env="maximization-bias",
    agent=your_tables,
    agent_params={"epsilon": 1.0, "alpha": 1.0, "alpha_half_life": 2},
    episodes=30_000,
)
