"""One-step actor-critic (Barto, Sutton and Anderson, 1983; Sutton and Barto, 2018, 13.5)."""

from collections.abc import Mapping
from typing import ClassVar

from rlkatas_agents.policy_gradient import PolicyGradient


class ActorCritic(PolicyGradient):
    """The critic learns state values by TD(0), and the actor follows its TD errors."""

    compilable = True
    saved_state: ClassVar[Mapping[str, str]] = {}

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0.0 if terminated else self.v[next_state]
        td_error = reward + self.gamma * future - self.v[state]
        self.update(state, action, td_error)
