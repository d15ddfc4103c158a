"""Prioritized sweeping (Moore and Atkeson, 1993; Sutton and Barto, 2018, section 8.4).

The updates are expected ones, over all the outcomes seen, so it suits stochastic environments too.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.random import Generator

from rlkatas import Range, Task
from rlkatas_agents import defaults
from rlkatas_agents.model import NONE, SAVED_MODEL, Model
from rlkatas_agents.parameters import PlanningSteps
from rlkatas_agents.priority_queue import SAVED_QUEUE, PriorityQueue
from rlkatas_agents.value_learner import ValueLearner

Theta = Annotated[float | None, Range(0), "the priority that an update must exceed to be queued"]


class PrioritizedSweeping(ValueLearner):
    """Plans backwards from the values that have changed, the largest changes first."""

    compilable = True
    half_life = None  # the model does the averaging
    saved_state: ClassVar[Mapping[str, str]] = {
        "v": "v", "newest_entry": "newest_entry", "older_entry": "older_entry",
        **SAVED_MODEL, **SAVED_QUEUE,
    }  # fmt: skip

    def __init__(
        self,
        task: Task,
        rng: Generator,
        planning_steps: PlanningSteps = 5,
        theta: Theta = None,
        **settings: Any,
    ) -> None:
        super().__init__(task, rng, **settings)
        self.planning_steps = planning_steps
        self.theta = float(defaults.theta(task) if theta is None else theta)
        self.model, self.queue, self.v = Model(task), PriorityQueue(self.q.size), self.q.max(axis=1)
        # The outcomes that lead into each state, linked as the model links a row's.
        self.newest_entry = np.full(task.n_states, NONE, np.int32)
        self.older_entry = np.zeros(task.n_transitions, np.int32)

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        outcome = self.model.add(state, action, reward, next_state, terminated)
        if self.model.count[outcome] == 1 and not terminated:
            self.older_entry[outcome] = self.newest_entry[next_state]
            self.newest_entry[next_state] = outcome
        self.update(self.model.row[outcome])
        for _ in range(self.planning_steps):
            if self.queue.size == 0:
                break
            self.update(self.queue.pop())

    def update(self, row: int) -> None:
        """Update one action value, and queue its state's predecessors by the effect on them."""
        model = self.model
        state, action = divmod(row, model.n_actions)
        td_error = model.expected_target(row, self.v, self.gamma) - self.q[state][action]
        self.q[state][action] += self.learning_rate.step(state, action) * td_error
        value = max(self.q[state])
        change, self.v[state] = abs(value - self.v[state]), value
        entry = self.newest_entry[state] if change > self.theta else NONE
        while entry != NONE:
            priority = change * model.count[entry] / model.tries[model.row[entry]]
            if priority > self.theta:
                self.queue.push(model.row[entry], priority)
            entry = self.older_entry[entry]
