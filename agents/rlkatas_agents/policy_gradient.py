"""What the policy-gradient agents share: a softmax policy, and state values to judge actions by."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Task
from rlkatas_agents import defaults
from rlkatas_agents import parameters as p
from rlkatas_agents.choices import masked_table, sample, softmax

PolicyAlpha = Annotated[float | None, p.ABOVE_0, "the learning rate of the action preferences"]
ValueAlpha = Annotated[float, p.FRACTION, "the learning rate of the state values"]
NEGLIGIBLE = 1e-9


class PolicyGradient(Agent):
    """Keeps `preferences[state][action]` and `v[state]`. Subclasses add `learn`.

    The textbook also weights the update of step t by gamma^t. In a table, the best policy is the
    same without that, and states far from the start learn sooner.
    """

    saved_state: ClassVar[Mapping[str, str]] = {"preferences": "preferences", "v": "v"}

    def __init__(
        self,
        task: Task,
        rng: Generator,
        alpha: PolicyAlpha = None,
        gamma: p.Gamma = None,
        value_alpha: ValueAlpha = defaults.VALUE_ALPHA,
    ) -> None:
        self.rng, self.value_alpha = rng, float(value_alpha)
        self.gamma = float(defaults.gamma(task) if gamma is None else gamma)
        self.alpha = float(alpha or self.usual_alpha(task))
        self.preferences, self.v = masked_table(task, 0.0), np.zeros(task.n_states)
        self.probabilities = np.zeros(task.n_actions)

    def usual_alpha(self, task: Task) -> float:
        return defaults.policy_alpha(task)

    def act(self, state: int) -> int:
        softmax(self.preferences[state], 1.0, self.probabilities)
        return sample(self.probabilities, self.rng)

    def update(self, state: int, action: int, advantage: float) -> None:
        """Learn that the action did better than the state's value, by `advantage`."""
        self.v[state] += self.value_alpha * advantage
        # The gradient of ln pi(action) is 1 - pi for that action, and -pi for each of the others.
        preferences, pi, step = self.preferences[state], self.probabilities, self.alpha * advantage
        softmax(preferences, 1.0, pi)
        for other in range(len(preferences)):
            preferences[other] -= step * pi[other]
        preferences[action] += step

    def policy(self) -> Floats:
        weights = np.exp(self.preferences - self.preferences.max(axis=1, keepdims=True))
        weights[weights < NEGLIGIBLE] = 0.0  # a loop with so rare an exit cannot be scored exactly
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def values(self) -> Floats:
        return self.v
