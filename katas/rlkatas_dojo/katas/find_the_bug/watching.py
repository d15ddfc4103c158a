"""Watch a Q-learner play in a small world, and work out what it should have done."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlkatas import Environment, Floats, Outcome, Simulator, Step
from rlkatas_dojo import Wrong, whole

SIGMAS = 5  # a right learner is this far off less than once in a million
Move = tuple[int, int, Step]  # the state, the action, and what came of it


class Town(Environment):
    """Random streets. Episodes end in states that are also played from, so their rows are not 0."""

    actions = ("a", "b", "c")
    max_steps = 4

    def __init__(self, n_states: int, paying: float, most: float) -> None:
        self.n_states, rng = n_states, np.random.default_rng(n_states)
        shape = (n_states, len(self.actions))
        self.leads_to = rng.integers(n_states, size=shape).tolist()
        self.pays = (
            rng.uniform(most - 5, most, shape).round(2) * (rng.random(shape) < paying)
        ).tolist()

    def starts(self) -> list[tuple[float, int]]:
        return [(1 / self.n_states, state) for state in range(self.n_states)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        ends = (state + action) % 5 == 0
        return [Outcome(1.0, self.leads_to[state][action], self.pays[state][action], ends)]


class Watched(Simulator):
    """A simulator that keeps every move."""

    def __init__(self, env: Environment) -> None:
        super().__init__(env)
        self.moves: list[Move] = []

    def step(self, action: Any) -> Step:
        if self.over:
            raise Wrong(f"It took another step after {self.moves[-1][2]}, with no reset.")
        state, action = self.state, whole(action, "An action")
        self.moves.append((state, action, step := super().step(action)))
        return step

    def __repr__(self) -> str:
        return "env"


class Replay:
    """The table that these moves give, and each row as it was when the action was chosen."""

    def __init__(
        self,
        env: Watched,
        alpha: float,
        gamma: float,
        has_future: Callable[[Step], bool] = lambda step: not step.terminated,
        keep: Callable[[float], float] = float,
    ) -> None:
        q = [[0.0] * env.n_actions for _ in range(env.n_states)]
        rows = []
        for state, action, step in env.moves:
            rows.append(list(q[state]))
            target = step.reward + (gamma * max(q[step.state]) if has_future(step) else 0)
            q[state][action] = keep(q[state][action] + alpha * (target - q[state][action]))
        self.q, self.rows = np.array(q, float), np.array(rows, float)
        self.taken = np.eye(env.n_actions)[[action for _, action, _ in env.moves]]

    def gave(self, q: Floats) -> bool:
        """Loosely enough for a table of 32-bit floats."""
        return np.allclose(q, self.q, rtol=1e-4, atol=1e-4)

    def odd_choices(self, epsilon: float, first_of_ties: bool = False) -> str | None:
        """How the choices depart from epsilon-greedy, if they do."""
        best = self.rows == self.rows.max(axis=1, keepdims=True)
        width = best.shape[1]
        ties = best.sum(axis=1, keepdims=True)
        greedy = np.eye(width)[best.argmax(axis=1)] if first_of_ties else best / ties
        chances = epsilon / width + (1 - epsilon) * greedy
        events = {"took an action that its table rated below the best": ~best}
        strayed = (self.taken * ~best).any(axis=1, keepdims=True)
        just_strayed = np.vstack([[False], strayed[:-1]])
        events["followed an action rated below the best with another"] = ~best & just_strayed
        for action, column in enumerate(np.eye(width, dtype=bool)):
            events[f"took action {action} where it had nothing to go on"] = column & (ties == width)
            events[f"took action {action} although its table rated it below the best"] = (
                column & ~best
            )
        for words, event in events.items():
            chance: Floats = (chances * event).sum(axis=1).clip(0, 1)
            found, expected = (self.taken * event).sum(), chance.sum()
            if abs(found - expected) > SIGMAS * np.sqrt((chance * (1 - chance)).sum()) + 2:
                return (
                    f"In {len(chance):,} steps, it {words} {found:.0f} times. About "
                    f"{expected:.0f} would be right."
                )
        return None
