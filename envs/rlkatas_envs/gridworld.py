"""Gridworlds: the 4x3 world (Russell and Norvig, Chapter 17), the Dyna maze, or your own map.

The maze is Example 8.1 of Sutton and Barto (2018).
"""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from rlkatas import Environment, Layout, Outcome, Range
from rlkatas_envs.map_text import map_text
from rlkatas_envs.maps import MapFormat, MapSource, map_to_save, read_map

State = tuple[int, int]  # row, column

WORLDS = MapFormat(
    built_in={
        "4x3": "...G .#.H S...",
        "dyna-maze": ".......#G ..#....#. S.#....#. ..#...... .....#... .........",
    },
    letters={"S": "start", ".": "floor", "#": "wall", "H": "hole", "G": "goal"},
    obstacles="#H",
)
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}  # in turning order
ENDINGS = {"G": 1.0, "H": -1.0}


class Gridworld(Environment):
    """Walk round the walls to a goal, which pays 1, and keep out of holes, which cost 1."""

    actions = tuple(MOVES)
    keys: ClassVar[Mapping[str, int]] = {name: number for number, name in enumerate(actions)}
    map_letters = WORLDS.letters

    def __init__(
        self,
        map: Annotated[Literal["4x3", "dyna-maze"] | MapSource, "rows of S, ., #, H and G"] = "4x3",
        step_reward: Annotated[float | None, "for every step; -0.04, or 0 in the maze"] = None,
        noise: Annotated[
            float | None, Range(0, 1), "the chance of going sideways; 0.2, or 0 in the maze"
        ] = None,
    ) -> None:
        self.rows, _ = read_map(map, WORLDS)
        self.map = map_to_save(map, self.rows, WORLDS)
        self.floor = {
            (row, column): letter
            for row, letters in enumerate(self.rows)
            for column, letter in enumerate(letters)
            if letter != "#"
        }
        self.step_reward, self.noise, self.gamma = (
            (0.0, 0.0, 0.95) if self.map == "dyna-maze" else (-0.04, 0.2, 1.0)
        )
        if step_reward is not None:
            self.step_reward = step_reward
        if noise is not None:
            self.noise = noise
        self.max_steps = 100 * len(self.floor)  # a first episode is a long random walk

    def starts(self) -> list[tuple[float, State]]:
        cells = [cell for cell, letter in self.floor.items() if letter == "S"]
        return [(1 / len(cells), cell) for cell in cells]

    def outcomes(self, state: State, action: int) -> list[Outcome]:
        turns = {0: 1 - self.noise, -1: self.noise / 2, 1: self.noise / 2}
        return [
            self.step(chance, state, (action + turn) % 4)
            for turn, chance in turns.items()
            if chance
        ]

    def step(self, probability: float, state: State, direction: int) -> Outcome:
        """A move into a wall or off the map stays put."""
        down, right = MOVES[self.actions[direction]]
        ahead = state[0] + down, state[1] + right
        cell = ahead if ahead in self.floor else state
        letter = self.floor[cell]
        reward = self.step_reward + ENDINGS.get(letter, 0.0)
        return Outcome(probability, cell, reward, letter in ENDINGS)

    def is_penalty(self, state: State, action: int, next_state: State, reward: float) -> bool:
        return self.floor[next_state] == "H"

    def saved_params(self) -> dict[str, str]:
        return {} if self.map in WORLDS.built_in else {"map": self.map}

    def describe(self, state: State) -> str:
        return "row {}, column {}".format(*state)

    def render(self, state: State) -> str:
        return map_text(self.rows, *state)

    def layout(self) -> Layout:
        return Layout(map=self.rows, legend={"G": "goal", "H": "hole"}, moves=MOVES)
