from typing import Annotated, Literal

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Ints, Range, RlkatasError, Task
from rlkatas_agents import parameters as p
from rlkatas_dojo import Code, Exhibit
from rlkatas_dojo.katas.lab_agents import index


def your_gambler(code: Code) -> type[Agent]:
    class YourGambler(Agent):
        def __init__(
            self,
            task: Task,
            rng: Generator,
            exploration: Annotated[
                Literal["epsilon-greedy", "ucb"], "your choose(), or your choose_ucb()"
            ] = "epsilon-greedy",
            epsilon: Annotated[float | None, Range(0, 1), "the share of random pulls"] = None,
            ucb_c: p.UcbC = None,
        ) -> None:
            if task.n_states > 1:
                raise RlkatasError("This kata's code knows of no states, so it needs a bandit.")
            self.rng, self.is_ucb = rng, exploration == "ucb"
            if (epsilon if self.is_ucb else ucb_c) is not None:
                unused = "epsilon" if self.is_ucb else "ucb_c"
                raise RlkatasError(f"{unused} has no effect on {exploration} exploration.")
            if self.is_ucb:
                self.ucb_c = 2.0 if ucb_c is None else ucb_c
            else:
                self.epsilon = 0.1 if epsilon is None else epsilon
            self.estimates, self.counts = [0.0] * task.n_actions, [0] * task.n_actions
            self.q = np.zeros((1, task.n_actions))

        def act(self, state: int) -> int:
            if self.is_ucb:
                arm = code.choose_ucb(self.estimates, self.counts, self.ucb_c)
                return index(arm, "choose_ucb", len(self.counts))
            arm = code.choose(self.estimates, self.epsilon, self.rng)
            return index(arm, "choose", len(self.counts))

        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            code.update(self.estimates, self.counts, action, float(reward))
            self.q[0] = self.estimates

        def policy(self) -> Ints:
            return np.asarray(self.q.argmax(axis=1))

        def values(self) -> Floats:
            return np.asarray(self.q.max(axis=1))

    return YourGambler


EXHIBIT = Exhibit(
    about="Your choose() picks every arm, or your choose_ucb() if exploration is ucb. Your "
    "update() learns from each reward.",
    env="bandit",
    agent=your_gambler,
    episodes=10_000,
)
