"""Any environment of ours as a `gymnasium.Env`."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from rlkatas.base.options import StepLimit
from rlkatas.plugins.recipes import EnvironmentLike, Plugins
from rlkatas_registry import RlkatasError

if TYPE_CHECKING:
    from rlkatas.bridge.gym_view import GymnasiumView


def to_gymnasium(
    env: EnvironmentLike,
    /,
    *,
    render_mode: str | None = None,
    max_steps: StepLimit = "default",
    plugins: Plugins = (),
    **params: Any,
) -> GymnasiumView:
    """Use it in place of `gymnasium.make`, with our names and parameters or with Gymnasium's.

    As in `to_gymnasium("hanoi", disks=4)` and `to_gymnasium("Taxi-v4", max_episode_steps=99)`.
    """
    if find_spec("gymnasium") is None:
        raise RlkatasError("to_gymnasium needs Gymnasium. Add the `gym` extra of rlkatas.")
    from rlkatas.bridge.making import make_view

    return make_view(env, params | {"max_steps": max_steps}, render_mode, plugins)
