"""What the katas' lab.py files share: agents that leave one part to the learner's code."""

from typing import Annotated, Any

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Floats, Ints, Range, RlkatasError, Table, Task
from rlkatas_agents import parameters as p
from rlkatas_agents.choices import LegalActions
from rlkatas_agents.random_agent import RandomAgent
from rlkatas_dojo import Wrong, items, real, whole
from rlkatas_dojo.katas.small_mdps import Lists, as_lists

Alpha = Annotated[float, p.FRACTION, "the learning rate"]
HalfLife = Annotated[float | None, p.ABOVE_0, "the episodes after which alpha has halved"]
Epsilon = Annotated[float, Range(0, 1), "the share of random actions"]

MOST_OUTCOMES = 10_000  # in a table that is handed over as lists
MOST_SWEEPS, MOST_BACKUPS = 20_000, 2_000_000  # a second or two of plain Python
TOLERANCE = 1e-7


def floats(returned: Any, function: str, length: int) -> Floats:
    """The numbers that the learner's function returned."""
    found = items(returned, f"What {function}() returns", length)
    return np.array([real(each, f"Each item from {function}()") for each in found])


def index(returned: Any, function: str, count: int) -> int:
    """Which of `count` actions the learner's function chose."""
    choice = whole(returned, f"An action from {function}()")
    if not 0 <= choice < count:
        raise Wrong(f"{function}() chose {choice}, but the choices were 0 to {count - 1}.")
    return choice


class Recorder(Agent):
    """Holds the episode so far, for `end_episode` to learn from. `states` ends with the latest."""

    def start_episode(self, episode: int) -> None:
        self.episode, self.terminated = episode, False
        self.states: list[int] = []
        self.actions: list[int] = []
        self.rewards: list[float] = []

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        self.states[-1:] = int(state), int(next_state)
        self.actions.append(action)
        self.rewards.append(float(reward))
        self.terminated = bool(terminated)


class Predictor(Recorder, RandomAgent):
    """Acts at random. Subclasses estimate that policy's values, `v`."""

    predicts = True

    def __init__(self, task: Task, rng: Generator) -> None:
        super().__init__(task, rng)
        self.gamma, self.v = float(task.gamma), np.zeros(task.n_states)

    def values(self) -> Floats:
        return self.v


class TdPredictor(Predictor):
    """A predictor with a learning rate, which may fall from one episode to the next."""

    def __init__(
        self,
        task: Task,
        rng: Generator,
        alpha: Alpha = 0.1,
        alpha_half_life: HalfLife = None,
        initial_value: Annotated[float, "every value before learning"] = 0.0,
    ) -> None:
        super().__init__(task, rng)
        self.first_alpha, self.half_life = alpha, alpha_half_life or np.inf
        self.v += initial_value

    @property
    def alpha(self) -> float:
        return self.first_alpha / (1 + self.episode / self.half_life)


class ListPlanner(Agent):
    """Holds the table as lists, and follows `actions`. Subclasses plan before each episode."""

    planner = True

    def __init__(self, task: Task, rng: Generator, gamma: p.Gamma = None) -> None:
        self.gamma = float(task.gamma if gamma is None else gamma)
        self.table, self.lists = task.table, lists_of(task)
        self.v, self.legal = np.zeros(task.n_states), LegalActions(task)
        self.actions = self.legal.enforce(np.zeros(task.n_states, int))

    def checked_policy(self, returned: Any, function: str) -> Ints:
        found = items(returned, f"What {function}() returns", self.table.n_states)
        return np.array([index(each, function, self.table.n_actions) for each in found])

    def act(self, state: int) -> int:
        return int(self.actions[state])

    def policy(self) -> Ints:
        return self.actions

    def values(self) -> Floats:
        return self.v


def lists_of(task: Task) -> Lists:
    if task.n_transitions > MOST_OUTCOMES:
        raise RlkatasError(
            f"This kata's code works on plain lists, which take up to {MOST_OUTCOMES:,} outcomes "
            f"here, and {task.table.title} has {task.n_transitions:,}."
        )
    return as_lists(task.table)


def tolerance_for(episode: int) -> float | None:
    """It halves with each episode, so the values can be seen to settle. None once they have."""
    tolerance = 0.5 ** (episode + 1)
    return tolerance if tolerance >= TOLERANCE else None


def require_settling(table: Table, gamma: float, what: str) -> None:
    """Refuse a table on which even right sweeps would go on too long, by trying them in numpy."""
    most = min(MOST_SWEEPS, MOST_BACKUPS // table.n_transitions)
    values = np.zeros(table.n_states)
    for _ in range(most):
        before, values = values, table.action_values(values, gamma).max(axis=1)
        if np.abs(values - before).max() <= TOLERANCE:
            return
    raise RlkatasError(
        f"At gamma {gamma:g}, {what} on {table.title} may not settle within {most:,} sweeps, "
        "so choose a smaller environment or a lower gamma."
    )
