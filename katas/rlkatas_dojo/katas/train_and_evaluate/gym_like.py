"""Gymnasium's interface over a table of lists, so that the kata needs no Gymnasium."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlkatas import Table
from rlkatas_dojo.katas.small_mdps import Lists, draw


class Discrete:
    """The numbers from 0 to n - 1. As in Gymnasium, they are numpy integers."""

    def __init__(self, n: int, seed: int) -> None:
        self.n = np.int64(n)
        self.seed(seed)

    def seed(self, seed: int | None = None) -> None:
        self._rng = np.random.default_rng(seed)

    def sample(self) -> np.int64:
        return np.int64(self._rng.integers(self.n))


class GymLike:
    """`table[state][action]` lists (probability, next_state, reward, terminated)."""

    def __init__(self, table: Lists, starts: Sequence[int] = (0,), max_steps: int = 200) -> None:
        self._table, self._starts, self._max_steps = table, starts, max_steps
        self.observation_space = Discrete(len(table), seed=101)
        self.action_space = Discrete(len(table[0]), seed=102)
        self._rng = random.Random(103)
        self._state, self._steps = starts[0], 0

    def __repr__(self) -> str:
        return f"GymLike({self._table}, {self._starts}, {self._max_steps})"

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            self._rng.seed(int(seed))
        self._state, self._steps = self._rng.choice(self._starts), 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        _, self._state, reward, terminated = draw(self._table[self._state][action], self._rng)
        self._steps += 1
        # As in Gymnasium, a step at the limit is truncated even if it also terminates.
        return self._state, reward, terminated, self._steps >= self._max_steps, {}

    def close(self) -> None:
        """There is nothing to release."""


class TableEnv(GymLike):
    """Any environment's table, with its own chances of each start and its noise on rewards."""

    def __init__(self, table: Table, lists: Lists, seed: int) -> None:
        super().__init__(lists, table.start_state.tolist(), table.max_steps or 1000)
        self._chances = table.start_probability.tolist()
        self._noise = None if table.noise is None else table.noise.reshape(table.n_states, -1)
        self._rng.seed(seed)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        [self._state] = self._rng.choices(self._starts, self._chances)
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        noise = 0.0 if self._noise is None else self._rng.gauss(0, self._noise[self._state, action])
        state, reward, terminated, truncated, info = super().step(action)
        return state, reward + noise, terminated, truncated, info
