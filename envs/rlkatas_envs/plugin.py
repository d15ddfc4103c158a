"""Offer the built-in environments, as any other plugin would."""

from collections.abc import Callable

from rlkatas import Environment, hookimpl


@hookimpl
def rlkatas_environments() -> dict[str, type[Environment]]:
    from rlkatas_envs.cliff_walking import CliffWalking
    from rlkatas_envs.frozen_lake import FrozenLake
    from rlkatas_envs.hanoi import Hanoi
    from rlkatas_envs.taxi import Taxi

    return {"taxi": Taxi, "hanoi": Hanoi, "frozen-lake": FrozenLake, "cliff-walking": CliffWalking}


@hookimpl
def rlkatas_families() -> dict[str, Callable[[str], type[Environment]]]:
    from rlkatas_envs.from_gymnasium import class_for

    return {"gym": class_for}
