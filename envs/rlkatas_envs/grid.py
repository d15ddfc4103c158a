"""What the games played on a map of letters have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from rlkatas import Environment, Outcome

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from rlkatas import Floats, Ints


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
        """The map around the walker, who is in brackets."""
        row, column = self.decode(state)
        top, left = (
            max(0, min(row - 8, self.height - 16)),
            max(0, min(column - 12, self.width - 24)),
        )
        lines = [
            "".join(
                f"[{self.rows[r][c]}]" if (r, c) == (row, column) else f" {self.rows[r][c]} "
                for c in range(left, min(left + 24, self.width))
            )
            for r in range(top, min(top + 16, self.height))
        ]
        return "\n".join(line.replace("F", ".").rstrip() for line in lines)

    def draw(self, axes: Axes, state: int) -> None:
        from rlkatas_envs.pictures.maps import draw_walker

        draw_walker(axes, self.rows, self.decode(state))

    def draw_values(
        self, figure: Figure, values: Floats, policy: Ints, path: Sequence[int]
    ) -> None:
        from rlkatas_envs.pictures.maps import draw_map_values

        draw_map_values(figure, self.rows, self.moves, values, policy, path)
