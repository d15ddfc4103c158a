"""`gym:ID`: any Gymnasium environment that publishes its transition table as `P`."""

from __future__ import annotations

import re
import warnings
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from rlkatas import Environment, Outcome, RlkatasError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@cache
def class_for(gym_id: str) -> type[Environment]:
    """The environment class for one Gymnasium id."""
    return type(f"gym:{gym_id}", (FromGymnasium,), {"gym_id": gym_id})


class FromGymnasium(Environment):
    """A Gymnasium environment, read from its table. Parameters go to `gymnasium.make`."""

    gym_id: ClassVar[str]

    def __init__(self, **settings: Any) -> None:
        from rlkatas_envs.gymnasium_audit import audit, start_distribution

        name = f"gym:{self.gym_id}"
        env = _make(self.gym_id, settings | {"render_mode": None})
        spaces = env.observation_space, env.action_space
        if not hasattr(env.unwrapped, "P") or any(getattr(s, "start", None) != 0 for s in spaces):
            raise RlkatasError(
                f"{name} has no transition table. It needs a `P` attribute, and Discrete states "
                "and actions that count from 0."
            )
        self.n_states, self.actions = int(spaces[0].n), tuple(map(str, range(spaces[1].n)))
        self.max_steps = env.spec.max_episode_steps
        self.table, self.start_chances = env.unwrapped.P, start_distribution(name, env)
        audit(name, env, self)
        can_draw = "ansi" in env.metadata.get("render_modes", ()) and hasattr(env.unwrapped, "s")
        self.easel = _make(self.gym_id, settings | {"render_mode": "ansi"}) if can_draw else None

    def starts(self) -> list[tuple[float, int]]:
        return self.start_chances

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [
            Outcome(float(probability), int(next_state), float(reward), bool(terminated))
            for probability, next_state, reward, terminated in self.table[state][action]
        ]

    def render(self, state: int) -> str:
        if self.easel is None:
            return self.describe(state)
        self.easel.unwrapped.s, self.easel.unwrapped.lastaction = state, None
        return str(self.easel.unwrapped.render()).strip("\n")

    def draw(self, axes: Axes, state: int) -> None:
        """Gymnasium marks the player with a background colour, which a picture shows as @."""
        marked = re.sub(r"\x1b\[4\dm(?:\x1b\[[\d;]*m)*.", "@", self.render(state))
        axes.set_axis_off()
        text = re.sub(r"\x1b\[[\d;]*m", "", marked)
        axes.text(
            0.5,
            0.5,
            text,
            family="monospace",
            size=16,
            ha="center",
            va="center",
            ma="left",
            parse_math=False,
        )


def _make(gym_id: str, settings: dict[str, Any]) -> Any:
    try:
        import gymnasium
    except ImportError as error:
        raise RlkatasError("gym:ID needs Gymnasium. Add the `gym` extra of rlkatas.") from error
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(gym_id, disable_env_checker=True, **settings)
    except (gymnasium.error.Error, TypeError) as error:
        cause = str(error).partition(" was raised from")[0]
        raise RlkatasError(f"Gymnasium cannot make {gym_id}: {cause}") from error
