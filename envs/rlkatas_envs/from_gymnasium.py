"""`gym:ID`: any Gymnasium environment that publishes its transition table as `P`."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from rlkatas import Environment, Outcome, RlkatasError

if TYPE_CHECKING:
    import gymnasium
    from matplotlib.axes import Axes


@cache
def class_for(gym_id: str) -> type[Environment]:
    """The environment class for one Gymnasium id."""
    return type(f"gym:{gym_id}", (FromGymnasium,), {"gym_id": gym_id})


def class_for_instance(env: gymnasium.Env[Any, Any]) -> type[Environment]:
    """The environment class, with no parameters, for a Gymnasium environment that is built."""
    name = f"gym:{env.spec.id if env.spec else type(env.unwrapped).__name__}"
    with suppress(Exception):  # one that holds a window cannot be copied, and is played itself
        env = copy.deepcopy(env)

    def __init__(self: GymnasiumRules) -> None:
        self.read(name, env)

    return type(name, (GymnasiumRules,), {"__init__": __init__, "__doc__": GymnasiumRules.__doc__})


class GymnasiumRules(Environment):
    """A Gymnasium environment, read from its table."""

    def read(self, name: str, env: Any) -> None:
        """Take the rules from `P`, and make sure that `reset` and `step` follow them."""
        from rlkatas_envs.gymnasium_audit import audit
        from rlkatas_envs.gymnasium_rows import read_rows, states_in_play
        from rlkatas_envs.gymnasium_starts import start_distribution

        spaces, table = (env.observation_space, env.action_space), _attribute(env, "P")
        if table is None or not all(_counts_from_zero(space) for space in spaces):
            raise RlkatasError(
                f"{name} has no transition table. It needs a `P` attribute, and Discrete states "
                "and actions that count from 0."
            )
        self.n_states, n_actions = int(spaces[0].n), int(spaces[1].n)
        self.actions = tuple(map(str, range(n_actions)))
        self.max_steps = _attribute(env, "_max_episode_steps")
        self.rows = read_rows(name, table, self.n_states, n_actions)
        with _rendering(env, None):
            published = _attribute(env, "initial_state_distrib", "isd")
            self.start_chances = start_distribution(name, env, published)
            starts = [state for _, state in self.start_chances]
            audit(name, env, self, states_in_play(name, self.rows, starts, n_actions))
        can_draw = "ansi" in env.metadata.get("render_modes", ()) and hasattr(env.unwrapped, "s")
        self.easel = env.unwrapped if can_draw else None

    def starts(self) -> list[tuple[float, int]]:
        return self.start_chances

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        """Only a state that is never in play may lack its rows."""
        return self.rows.get((state, action)) or [Outcome(1.0, state, 0.0, True)]

    def render(self, state: int) -> str:
        if self.easel is None:
            return self.describe(state)
        self.easel.s, self.easel.lastaction = state, None
        with _rendering(self.easel, "ansi"):
            return str(self.easel.render()).strip("\n")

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


class FromGymnasium(GymnasiumRules):
    """A Gymnasium environment, read from its table. Parameters go to `gymnasium.make`."""

    gym_id: ClassVar[str]
    seed_parameter = "build_seed"

    def __init__(self, build_seed: int = 0, **settings: Any) -> None:
        from rlkatas_envs.gymnasium_making import make

        settings.pop("render_mode", None)  # the pictures are ours
        env, is_generated = make(self.gym_id, settings, build_seed)
        self.build_seed = build_seed if is_generated else None
        self.read(f"gym:{self.gym_id}", env)

    def saved_params(self) -> dict[str, int]:
        return {} if self.build_seed is None else {"build_seed": self.build_seed}


def _counts_from_zero(space: Any) -> bool:
    from gymnasium.spaces import Discrete

    return isinstance(space, Discrete) and bool(space.start == 0)


def _attribute(env: Any, *names: str) -> Any:
    """From the outermost wrapper that has it, since that one has the last word on the rules."""
    for name in names:
        with suppress(AttributeError):
            return env.get_wrapper_attr(name)
    return None


@contextmanager
def _rendering(env: Any, mode: str | None) -> Iterator[None]:
    before, env.unwrapped.render_mode = env.unwrapped.render_mode, mode
    try:
        yield
    finally:
        env.unwrapped.render_mode = before
