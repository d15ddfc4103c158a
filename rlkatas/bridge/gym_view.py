"""A table behind Gymnasium's interface, with the attributes of its toy-text environments."""

from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from rlkatas.base.sampling import bisect, gaussian, pick
from rlkatas.tables.table import Table, check_state
from rlkatas_registry import Outcome, RlkatasError, natural_of, unknown


class GymnasiumView(gymnasium.Env[int, int]):
    """It applies the step limit itself, so that no wrapper can swallow `env.s = state`.

    Like Gymnasium's own, it draws one random number for each reset and for each step.
    """

    metadata = {"render_modes": ["human", "ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, table: Table, render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", str(render_mode), self.metadata["render_modes"])
        self.table, self.render_mode = table, render_mode
        self.observation_space = gymnasium.spaces.Discrete(table.n_states)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(table.n_actions)  # type: ignore[assignment]
        self.initial_state_distrib = np.bincount(
            table.start_state, table.start_probability, table.n_states
        )
        self.nS, self.nA = table.n_states, table.n_actions
        self._max_episode_steps = table.max_steps  # tutorials read and set it by this name
        self.lastaction: int | None = None
        if table.env is not None:
            vars(self).update(natural_of(table.env).gym_attributes())
        self._cumulative_starts = self.initial_state_distrib.cumsum()
        self._state, self._steps = int(table.start_state[0]), 0

    def __getattr__(self, name: str) -> Any:
        """The rules' own extras, such as `encode` and `decode`."""
        if name.startswith("_") or name == "table":
            raise AttributeError(name)
        return getattr(natural_of(self.table.rules), name)

    @property
    def s(self) -> int:
        """The current state, which may be set."""
        return self._state

    @s.setter
    def s(self, state: int) -> None:
        self._state = check_state(state, self.table.n_states)

    state = s

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated)."""
        states, actions = range(self.table.n_states), range(self.table.n_actions)
        return {
            state: {action: self.table.row(state, action) for action in actions} for state in states
        }

    def action_mask(self, state: int) -> NDArray[np.int8]:
        """1 for each legal action. If all are, for each that can change the state or end play."""
        mask: NDArray[np.int8] = self._masks[state].copy()
        return mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """`options={"state": N}` chooses the start."""
        super().reset(seed=seed)
        drawn = bisect(self._cumulative_starts, self.np_random.random())
        self.s, self._steps = (options or {}).get("state", drawn), 0
        self.lastaction = None
        return self._state, self._info(1.0)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if action not in range(self.table.n_actions):
            raise RlkatasError(f"The actions are 0 to {self.table.n_actions - 1}, not {action!r}.")
        table, outcomes = (
            self.table,
            self.P[self._state][int(action)]
            if "P" in vars(self)
            else self.table.row(self._state, int(action)),
        )
        chances = [outcome.probability for outcome in outcomes]
        outcome = outcomes[pick(chances, 0, len(chances) - 1, self.np_random.random())]
        if table.noise is not None and (
            noise := table.noise[self._state * table.n_actions + action]
        ):
            outcome = outcome._replace(
                reward=float(outcome.reward + noise * gaussian(self.np_random))
            )
        self._state, self._steps = outcome.next_state, self._steps + 1
        self.lastaction, limit = int(action), self._max_episode_steps
        truncated = limit is not None and self._steps >= limit
        return (
            self._state,
            outcome.reward,
            outcome.terminated,
            truncated,
            self._info(outcome.probability),
        )

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn(
                'render() shows nothing without a mode. Give one, as in render_mode="human".'
            )
            return None
        if self.render_mode == "rgb_array":
            from rlkatas.pictures.states import pixels, plot_state

            return pixels(plot_state(self.table.rules, self._state))
        text = self.table.rules.render(self._state) + "\n"
        return text if self.render_mode == "ansi" else print(text)

    def _info(self, probability: float) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return {"prob": probability, "action_mask": self.action_mask(self._state)}

    @cached_property
    def _masks(self) -> NDArray[np.int8]:
        table = self.table
        if table.legal is not None:
            return table.legal.astype(np.int8)
        useful = table.any_by_row((table.next_state != table.state) | table.terminated)
        return useful.reshape(table.n_states, -1).astype(np.int8)
