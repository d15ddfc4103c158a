"""Frozen Lake, with the maps, numbering and rewards of Gymnasium's FrozenLake-v1."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from rlkatas import Outcome
from rlkatas_envs.grid import Grid
from rlkatas_envs.gym_names import renamed
from rlkatas_envs.maps import MapFormat, MapSource, map_to_save, read_map

LAKES = MapFormat(
    built_in={
        "4x4": "SFFF FHFH FFFH HFFG",
        "8x8": "SFFFFFFF FFFFFFFF FFFHFFFF FFFFFHFF FFFHFFFF FHHFFFHF FHFFHFHF FFFHFFFG",
    },
    letters={"S": "start", "F": "frozen", "H": "hole", "G": "goal"},
    obstacles="H",
)


class FrozenLake(Grid):
    """Cross the ice to the goal, which pays 1, without falling into a hole."""

    actions = ("left", "down", "right", "up")
    moves = ((0, -1), (1, 0), (0, 1), (-1, 0))
    keys: ClassVar[Mapping[str, int]] = {name: number for number, name in enumerate(actions)}
    map_letters = LAKES.letters
    gamma = 0.99
    compilable = True
    gym_ids: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "FrozenLake-v1": {"max_episode_steps": 100, "reward_threshold": 0.7},
        "FrozenLake8x8-v1": {"max_episode_steps": 200, "reward_threshold": 0.85, "map_name": "8x8"},
    }

    def __init__(
        self,
        map: Annotated[Literal["4x4", "8x8"] | MapSource, "rows of S, F, H and G"] = "4x4",
        slippery: Annotated[bool, "a step goes to each side with 1/3"] = True,
    ) -> None:
        rows, longest_walk = read_map(map, LAKES)
        super().__init__(rows, slippery)
        self.map = map_to_save(map, rows, LAKES)
        self.max_steps = max(25 * max(self.height, self.width), 6 * longest_walk)

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if self.letters[state] in "HG":
            return [Outcome(1.0, state, 0.0, True)]
        return super().outcomes(state, action)

    def arrive(self, probability: float, cell: int) -> Outcome:
        letter = self.letters[cell]
        return Outcome(probability, cell, 1.0 if letter == "G" else 0.0, letter in "HG")

    def is_penalty(self, state: int, action: int, next_state: int, reward: float) -> bool:
        return self.letters[next_state] == "H"

    def saved_params(self) -> dict[str, str]:
        return {} if self.map in LAKES.built_in else {"map": self.map}

    @classmethod
    def params_from_gym(cls, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """As in Gymnasium, `desc` overrides `map_name`, and None for both is a random lake."""
        from gymnasium.envs.toy_text.frozen_lake import generate_random_map

        arguments = dict(arguments)
        if (desc := arguments.pop("desc", None)) is not None:
            arguments["map_name"] = desc
        elif arguments.get("map_name", "4x4") is None:
            arguments["map_name"] = generate_random_map()
        fixed = {"success_rate": 1 / 3, "reward_schedule": (1, 0, 0)}
        return renamed(arguments, {"map_name": "map", "is_slippery": "slippery"}, fixed)

    def gym_attributes(self) -> dict[str, Any]:
        return super().gym_attributes() | {"reward_range": (0, 1)}
