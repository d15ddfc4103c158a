"""Offer the built-in environments, as any other plugin would."""

from collections.abc import Callable

from rlkatas import Environment, hookimpl


@hookimpl
def rlkatas_environments() -> dict[str, type[Environment]]:
    from rlkatas_envs.bandit import Bandit
    from rlkatas_envs.blackjack import Blackjack
    from rlkatas_envs.car_rental import CarRental
    from rlkatas_envs.cliff_walking import CliffWalking
    from rlkatas_envs.frozen_lake import FrozenLake
    from rlkatas_envs.gambler import Gambler
    from rlkatas_envs.gridworld import Gridworld
    from rlkatas_envs.hanoi import Hanoi
    from rlkatas_envs.maximization_bias import MaximizationBias
    from rlkatas_envs.random_walk import RandomWalk
    from rlkatas_envs.river_swim import RiverSwim
    from rlkatas_envs.taxi import Taxi
    from rlkatas_envs.windy_gridworld import WindyGridworld

    return {
        "taxi": Taxi,
        "hanoi": Hanoi,
        "frozen-lake": FrozenLake,
        "cliff-walking": CliffWalking,
        "bandit": Bandit,
        "gridworld": Gridworld,
        "windy-gridworld": WindyGridworld,
        "random-walk": RandomWalk,
        "gambler": Gambler,
        "blackjack": Blackjack,
        "car-rental": CarRental,
        "maximization-bias": MaximizationBias,
        "river-swim": RiverSwim,
    }


@hookimpl
def rlkatas_families() -> dict[str, Callable[[str], type[Environment]]]:
    from rlkatas_envs.from_gymnasium import class_for

    return {"gym": class_for}


@hookimpl
def rlkatas_readers() -> dict[str, Callable[[object], type[Environment] | None]]:
    from rlkatas_envs import readers

    return {
        "file": readers.read_file,
        "dict": readers.read_dict,
        "arrays": readers.read_arrays,
        "gymnasium": readers.read_gymnasium,
    }
