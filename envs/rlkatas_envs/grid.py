"""What the games played on a map of letters have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from rlkatas import Environment, Layout, Outcome
from rlkatas_envs.map_text import map_text


class Grid(Environment):
    """Cells are numbered row by row. S is a start, G a goal, H a hole and C a cliff."""

    moves: ClassVar[tuple[tuple[int, int], ...]]
    """Each action's (down, right), in turning order."""

    def __init__(self, rows: Sequence[str], slippery: bool) -> None:
        self.rows, self.slippery = list(rows), slippery
        self.height, self.width = len(rows), len(rows[0])
        self.letters = "".join(rows)
        self.n_states = len(self.letters)

    def encode(self, row: int, column: int) -> int:
        return row * self.width + column

    def decode(self, state: int) -> tuple[int, int]:
        return divmod(state, self.width)

    def starts(self) -> list[tuple[float, int]]:
        cells = [cell for cell, letter in enumerate(self.letters) if letter == "S"]
        return [(1 / len(cells), cell) for cell in cells]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        """On slippery ground, each side is as likely as the way ahead."""
        turns = range(-1, 2) if self.slippery else range(1)
        cells = [self.neighbour(state, (action + turn) % 4) for turn in turns]
        return [self.arrive(1 / len(cells), cell) for cell in cells]

    @abstractmethod
    def arrive(self, probability: float, cell: int) -> Outcome:
        """What comes of stepping on this cell."""

    def neighbour(self, state: int, direction: int) -> int:
        """The next cell in that direction, or the same cell at the edge."""
        (row, column), (down, right) = self.decode(state), self.moves[direction]
        inside = 0 <= row + down < self.height and 0 <= column + right < self.width
        return self.encode(row + down, column + right) if inside else state

    def describe(self, state: int) -> str:
        return "row {}, column {}".format(*self.decode(state))

    def render(self, state: int) -> str:
        return map_text(self.rows, *self.decode(state)).replace("F", ".")

    def layout(self) -> Layout:
        return Layout(
            map=[row.replace("F", ".") for row in self.rows],
            legend={"H": "hole", "C": "cliff", "G": "goal"},
            moves=dict(zip(self.actions, self.moves, strict=True)),
        )

    def gym_attributes(self) -> dict[str, Any]:
        import numpy as np

        return {
            "desc": np.array([list(row) for row in self.rows], "S1"),
            "nrow": self.height,
            "ncol": self.width,
            "shape": (self.height, self.width),
            "start_state_index": self.letters.index("S"),
            "is_slippery": self.slippery,
        }

    def place(self, state: int) -> tuple[int, int]:
        return self.decode(state)
