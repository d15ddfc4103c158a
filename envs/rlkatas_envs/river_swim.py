"""RiverSwim (after Strehl and Littman, 2008), a task that takes persistent exploration."""

from collections.abc import Mapping
from typing import ClassVar

from rlkatas import Environment, Layout, Outcome
from rlkatas_envs.map_text import map_text

LEFT, RIGHT = 0, 1
BANK, SOURCE = 0, 5


class RiverSwim(Environment):
    """Rest on the left for a tiny reward, or swim right, against the current, for a large one."""

    n_states = SOURCE + 1
    actions = ("left", "right")
    keys: ClassVar[Mapping[str, int]] = {"left": LEFT, "right": RIGHT}
    gamma = 0.95
    max_steps = 200

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, BANK)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        def to(position: int, probability: float, reward: float = 0.0) -> Outcome:
            return Outcome(probability, position, reward, False)

        if action == LEFT:
            return [to(BANK, 1.0, reward=0.005) if state == BANK else to(state - 1, 1.0)]
        if state == BANK:
            return [to(state + 1, 0.6), to(state, 0.4)]
        if state == SOURCE:
            return [to(state, 0.6, reward=1.0), to(state - 1, 0.4)]
        return [to(state + 1, 0.35), to(state, 0.6), to(state - 1, 0.05)]

    def describe(self, state: int) -> str:
        return f"position {state}"

    def render(self, state: int) -> str:
        return map_text(["~" * self.n_states], 0, state)

    def layout(self) -> Layout:
        return Layout(moves={"left": (0, -1), "right": (0, 1)}, x_label="position")
