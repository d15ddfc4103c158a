"""The windy gridworld (Sutton and Barto, 2018, Example 6.5 and Exercises 6.9 and 6.10)."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from rlkatas import Environment, Layout, Outcome
from rlkatas_envs.map_text import map_text

State = tuple[int, int]  # row, column

MAP = (*[".........."] * 3, "S......G..", *[".........."] * 3)
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)  # upward, in each column
START, GOAL = (3, 0), (3, 7)
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
DIAGONALS = {"up-right": (-1, 1), "down-right": (1, 1), "down-left": (1, -1), "up-left": (-1, -1)}


class WindyGridworld(Environment):
    """Reach the goal in few steps, across a wind that blows upward."""

    keys: ClassVar[Mapping[str, int]] = {name: number for number, name in enumerate(MOVES)}
    max_steps = 2_000

    def __init__(
        self,
        king: Annotated[bool, "diagonal moves too"] = False,
        gusts: Annotated[bool, "any wind changes by -1, 0 or +1, with 1/3 each"] = False,
    ) -> None:
        self.moves, self.gusts = MOVES | DIAGONALS if king else MOVES, gusts
        self.actions = tuple(self.moves)

    def starts(self) -> list[tuple[float, State]]:
        return [(1.0, START)]

    def outcomes(self, state: State, action: int) -> list[Outcome]:
        """The wind is that of the column which the step leaves."""
        (row, column), (down, right) = state, self.moves[self.actions[action]]
        wind = WIND[column]
        pushes = (wind - 1, wind, wind + 1) if self.gusts and wind else (wind,)
        cells = [clipped(row + down - push, column + right) for push in pushes]
        return [Outcome(1 / len(cells), cell, -1.0, cell == GOAL) for cell in cells]

    def describe(self, state: State) -> str:
        return "row {}, column {}".format(*state)

    def render(self, state: State) -> str:
        return f"{map_text(MAP, *state)}\n {'  '.join(map(str, WIND))}  wind"

    def layout(self) -> Layout:
        winds = {column: f"{column}\n{'↑' * wind}" for column, wind in enumerate(WIND)}
        return Layout(
            map=MAP,
            legend={"G": "goal"},
            moves=self.moves,
            x_label="column, and its wind",
            x_ticks=winds,
        )


def clipped(row: int, column: int) -> State:
    """The nearest cell of the grid."""
    return min(max(row, 0), len(MAP) - 1), min(max(column, 0), len(WIND) - 1)
