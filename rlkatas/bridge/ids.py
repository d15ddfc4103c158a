"""Importing this registers every installed environment for `gymnasium.make`, under "rlkatas/"."""

import gymnasium

from rlkatas.bridge.making import ENTRY_POINT, gym_ids, own_id
from rlkatas_registry import Registry


def _register(registry: Registry) -> None:
    for name in {entry.name for entry in registry.entries("environment")}:
        gymnasium.register(own_id(name), ENTRY_POINT, kwargs={"rules": name})
    for gym_id, rules in gym_ids(registry).items():
        gymnasium.register(
            f"rlkatas/{gym_id}",
            ENTRY_POINT,
            reward_threshold=rules.gym_ids[gym_id].get("reward_threshold"),
            max_episode_steps=rules.gym_ids[gym_id]["max_episode_steps"],
            kwargs={"rules": gym_id, "max_steps": None},
        )


_register(Registry())
