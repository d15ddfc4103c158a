"""Any environment of ours as a `gymnasium.Env`."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from rlkatas.base.options import StepLimit
from rlkatas.plugins.building import build_table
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
    """Use it in place of `gymnasium.make`, as in `to_gymnasium("taxi", render_mode="ansi")`."""
    if find_spec("gymnasium") is None:
        raise RlkatasError("to_gymnasium needs Gymnasium. Add the `gym` extra of rlkatas.")
    from rlkatas.bridge.gym_view import GymnasiumView

    return GymnasiumView(
        build_table(env, params, max_steps=max_steps, plugins=plugins), render_mode
    )
