"""Frozen Lake, with the maps, numbering and rewards of Gymnasium's FrozenLake-v1."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from rlkatas import Outcome
from rlkatas_envs.grid import Grid
from rlkatas_envs.maps import MapFormat, read_map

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
    gamma = 0.99
    compilable = True

    def __init__(
        self,
        map: Annotated[Literal["4x4", "8x8"] | Path, "a file has rows of S, F, H and G"] = "4x4",
        slippery: Annotated[bool, "a step goes to each side with 1/3"] = True,
    ) -> None:
        rows, longest_walk = read_map(map, LAKES)
        super().__init__(rows, slippery)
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
