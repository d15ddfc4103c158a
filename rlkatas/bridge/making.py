"""Build a `gymnasium.Env` from our names and parameters, or from Gymnasium's."""

import re
from typing import Any

from gymnasium.envs.registration import EnvSpec

from rlkatas.bridge.gym_view import GymnasiumView
from rlkatas.plugins.building import build_table
from rlkatas.plugins.recipes import EnvironmentLike, Plugins, find, load_plugins
from rlkatas_registry import Registry, RlkatasError

ENTRY_POINT = f"{__name__}:from_spec"


def gym_ids(registry: Registry) -> dict[str, Any]:
    """Each Gymnasium id that an environment stands in for, with that environment's class."""
    classes = [entry.item for entry in registry.entries("environment")]
    # Read from the class itself: a subclass with other rules is no stand-in.
    return {gym_id: cls for cls in classes for gym_id in vars(cls).get("gym_ids", ())}


def own_id(name: str) -> str:
    """As in "rlkatas/hanoi-v0"."""
    return "rlkatas/{}-v0".format(re.sub(r"[^\w.-]+", "-", name))


def make_view(
    env: EnvironmentLike, arguments: dict[str, Any], render_mode: str | None, plugins: Plugins
) -> GymnasiumView:
    """`arguments` are the environment's, and perhaps `max_steps` or `max_episode_steps`."""
    arguments, limit = _without_limit(arguments)
    gym_id, threshold, params = None, None, arguments
    if isinstance(env, str | type):
        plugins = load_plugins(plugins)
        stand_ins = gym_ids(plugins)
        gym_id = next((key for key in stand_ins if key.lower() == str(env).lower()), None)
        if gym_id:
            env = stand_ins[gym_id]
            usual = dict(stand_ins[gym_id].gym_ids[gym_id])
            threshold, steps = usual.pop("reward_threshold", None), usual.pop("max_episode_steps")
            arguments, limit = usual | arguments, steps if limit == "default" else limit
        if isinstance(env, type) or plugins.offers("environment", str(env)):
            rules: Any = find("environment", env, plugins)[1]
            env, params = rules, rules.params_from_gym(arguments)
    table = build_table(env, params, max_steps=limit, plugins=plugins)
    view = GymnasiumView(table, render_mode)
    view.spec = EnvSpec(
        gym_id or own_id(table.name),
        ENTRY_POINT,
        reward_threshold=threshold,
        max_episode_steps=table.max_steps,
        # Gymnasium applies a spec's limit with a wrapper, so the view that it makes needs none.
        kwargs={"rules": env, "max_steps": None, "render_mode": render_mode, **arguments},
    )
    return view


def from_spec(rules: EnvironmentLike, render_mode: str | None = None, **arguments: Any) -> Any:
    """What `gymnasium.make` calls."""
    return make_view(rules, arguments, render_mode, ())


vars(from_spec)["metadata"] = GymnasiumView.metadata  # `make` reads it to offer "rgb_array_list"


def _without_limit(given: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    arguments = dict(given)
    arguments.pop("disable_env_checker", None)  # there is no checker to turn off
    ours, theirs = arguments.pop("max_steps", "default"), arguments.pop("max_episode_steps", None)
    if theirs is None:
        return arguments, ours
    if ours != "default":
        raise RlkatasError("max_steps and max_episode_steps are the same limit. Give only one.")
    return arguments, None if theirs == -1 else theirs
