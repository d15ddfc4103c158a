from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, RlkatasError, Task
from rlkatas_agents import defaults
from rlkatas_agents.choices import sample
from rlkatas_agents.policy_gradient import NEGLIGIBLE, PolicyGradient
from rlkatas_dojo import Code, Exhibit, Wrong, show
from rlkatas_dojo.katas.lab_agents import Recorder, floats


def your_gradient(code: Code) -> type[Agent]:
    def chances(preferences: Floats) -> Floats:
        found = floats(code.softmax(preferences.copy()), "softmax", len(preferences))
        if not (abs(found.sum() - 1) < 1e-6 and found.min() >= 0):
            raise Wrong(
                f"softmax({show(preferences)}) is {show(found)}, which are not probabilities that "
                "sum to 1."
            )
        return found

    class YourGradient(Recorder, PolicyGradient):
        def __init__(self, task: Task, rng: Generator, **settings: Any) -> None:
            if task.can_loop and task.max_steps is None:
                raise RlkatasError(
                    "Your reinforce() learns only once an episode is over, and here one could go "
                    "on for ever, so it needs an environment with a step limit."
                )
            super().__init__(task, rng, **settings)

        def usual_alpha(self, task: Task) -> float:
            return defaults.policy_alpha(task) * defaults.REINFORCE_CAUTION

        def act(self, state: int) -> int:
            return sample(chances(self.preferences[state]), self.rng)

        def end_episode(self) -> None:
            left, rewards = self.states[:-1], self.rewards
            returns = floats(code.returns_to_go(rewards, self.gamma), "returns_to_go", len(left))
            episode = left, self.actions, rewards
            code.reinforce(self.preferences, *episode, self.v, self.alpha, self.gamma)
            for state, sampled_return in zip(self.states[:-1], returns, strict=True):
                self.v[state] += self.value_alpha * (sampled_return - self.v[state])

        def policy(self) -> Floats:
            policy = np.array([chances(row) for row in self.preferences])
            policy[policy < NEGLIGIBLE] = 0.0
            return np.asarray(policy / policy.sum(axis=1, keepdims=True))

    return YourGradient


EXHIBIT = Exhibit(
    about="Your softmax() gives the chances of every action, and your reinforce() learns from each "
    "episode. The values shown are its baseline, a running mean of your returns_to_go().",
    env="gridworld",
    agent=your_gradient,
    env_params={"noise": 0},
    agent_params={"alpha": 0.3, "value_alpha": 0.02},
    episodes=5000,
)
