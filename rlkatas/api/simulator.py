"""Step an environment by hand. It reads the rules directly, so it needs no table."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkatas.base.options import MAX_STEPS, SEED, StepLimit
from rlkatas.base.sampling import pick, sample
from rlkatas.plugins.legality import legal_numbers
from rlkatas.plugins.numbering import numbered
from rlkatas.plugins.recipes import Params, Plugins, recipe
from rlkatas.tables.table import check_state
from rlkatas_registry import Environment, RlkatasError


class Step(NamedTuple):
    """What one action led to. `truncated` means that the step limit cut the episode short."""

    state: Any
    reward: float
    terminated: bool
    truncated: bool


class Simulator:
    """One episode at a time: `reset`, then `step` until it is terminated or truncated."""

    def __init__(
        self,
        env: str | type[Environment] | Environment,
        env_params: Params = None,
        *,
        max_steps: StepLimit = "default",
        seed: int = 0,
        plugins: Plugins = (),
    ) -> None:
        if not isinstance(env, Environment):
            env = recipe("environment", env, env_params, plugins).environment()
        self.env, self.n_actions = env, len(env.actions)
        self.max_steps = env.max_steps if max_steps == "default" else MAX_STEPS.check(max_steps)
        self.rng = np.random.default_rng(SEED.check(seed))
        self.reset()

    def reset(self, state: Any = None, *, seed: int | None = None) -> Any:
        """Begin an episode in `state`, or in a random start. A seed restarts the randomness."""
        if seed is not None:
            self.rng = np.random.default_rng(SEED.check(seed))
        if state is None:
            chances, states = self._starts
            state = states[pick(chances, 0, len(chances) - 1, self.rng.random())]
        is_numbered = hasattr(self.env, "n_states")
        self.state = check_state(state, self.n_states, "start") if is_numbered else state
        self.steps, self.over = 0, False
        return self.state

    def step(self, action: int | str) -> Step:
        """Take an action, given by number or by name."""
        names = list(self.env.actions)
        if self.over:
            raise RlkatasError("The episode is over. Call reset() to begin another.")
        if action not in names and action not in range(len(names)):
            choices = ", ".join(f"{number} ({name})" for number, name in enumerate(names))
            raise RlkatasError(f"There is no action {action!r}. Choose from: {choices}.")
        number = names.index(action) if isinstance(action, str) else int(action)
        if number not in (legal := self.legal_actions()):
            choices = ", ".join(names[other] for other in legal)
            raise RlkatasError(f"{names[number]} is not legal here. Choose from: {choices}.")
        outcome = sample(self.env, self.state, number, self.rng)
        self.state = (
            int(outcome.next_state) if hasattr(self.env, "n_states") else outcome.next_state
        )
        self.steps += 1
        truncated = self.steps == self.max_steps and not outcome.terminated
        self.over = outcome.terminated or truncated
        return Step(self.state, outcome.reward, outcome.terminated, truncated)

    def legal_actions(self) -> list[int]:
        """Those of the current state."""
        return legal_numbers(self.env, self.state)

    @cached_property
    def n_states(self) -> int:
        return numbered(self.env, type(self.env).__name__).n_states

    def render(self) -> str:
        """The current state as text."""
        return self.env.render(self.state)

    @cached_property
    def _starts(self) -> tuple[list[float], list[Any]]:
        starts = list(self.env.starts())
        return [chance for chance, _ in starts], [state for _, state in starts]
