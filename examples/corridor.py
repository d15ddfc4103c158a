"""A whole plugin in one file: `rlkatas train corridor greedy --plugin examples/corridor.py`."""

import numpy as np

from rlkatas import Agent, Environment, Ints, Outcome, Task, hookimpl


class Corridor(Environment):
    """Walk right to the door."""

    actions = ("left", "right")
    max_steps = 100

    def __init__(self, length: int = 5) -> None:
        self.n_states = length

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, 0)]  # (probability, state)

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        door = self.n_states - 1
        cell = min(state + 1, door) if action else max(state - 1, 0)
        return [Outcome(1.0, cell, -1.0, cell == door)]


class Greedy(Agent):
    """Q-learning that never explores on purpose."""

    def __init__(self, task: Task, rng: np.random.Generator, gamma: float = 0.99) -> None:
        self.q = np.zeros((task.n_states, task.n_actions))
        self.gamma = gamma

    def act(self, state: int) -> int:
        return int(self.q[state].argmax())

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        future = 0 if terminated else self.gamma * self.q[next_state].max()
        self.q[state, action] = reward + future

    def policy(self) -> Ints:
        return self.q.argmax(axis=1)


@hookimpl
def rlkatas_environments() -> dict[str, type[Environment]]:
    return {"corridor": Corridor}


@hookimpl
def rlkatas_agents() -> dict[str, type[Agent]]:
    return {"greedy": Greedy}
