"""Taxi (Dietterich, 2000), with the numbering and rewards of Gym's Taxi-v3."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rlkatas import Cell, Environment, Layout, Outcome
from rlkatas_envs.gym_names import renamed
from rlkatas_envs.taxi_map import (
    ABOARD,
    ACTIONS,
    DROP_OFF,
    EAST,
    GYM_MAP,
    LETTERS,
    MOVES,
    NORTH,
    PICKUP,
    PLACES,
    SIZE,
    SOUTH,
    WALLS,
    WEST,
)

SIDEWAYS = ((EAST, WEST), (WEST, EAST), (NORTH, SOUTH), (SOUTH, NORTH))
STEP, DELIVERY, PENALTY = -1.0, 20.0, -10.0


class Taxi(Environment):
    """Fetch a passenger from one of four places, and deliver them to another."""

    aliases = ("Taxi-v3",)
    actions = ACTIONS
    keys: ClassVar[Mapping[str, int]] = {
        "down": SOUTH, "up": NORTH, "right": EAST, "left": WEST, "p": PICKUP, "d": DROP_OFF,
    }  # fmt: skip
    n_states = SIZE * SIZE * 5 * 4
    max_steps = 200
    gym_ids: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "Taxi-v3": {"max_episode_steps": 200, "reward_threshold": 8},
        "Taxi-v4": {"max_episode_steps": 200, "reward_threshold": 8},
    }

    def __init__(
        self,
        rainy: Annotated[bool, "a possible move skids to each side with 0.1"] = False,
        masked: Annotated[bool, "only actions that change something are legal"] = False,
    ) -> None:
        self.rainy, self.masked = rainy, masked

    @staticmethod
    def encode(row: int, column: int, passenger: int, destination: int) -> int:
        """The state's number. Places 0 to 3 are R, G, Y and B; passenger 4 is in the taxi."""
        return ((row * SIZE + column) * 5 + passenger) * 4 + destination

    @staticmethod
    def decode(state: int) -> tuple[int, int, int, int]:
        """The state's row, column, passenger and destination."""
        rest, destination = divmod(state, 4)
        cell, passenger = divmod(rest, 5)
        return *divmod(cell, SIZE), passenger, destination

    def starts(self) -> list[tuple[float, int]]:
        waiting = [s for s in range(self.n_states) if self.decode(s)[2] not in (ABOARD, s % 4)]
        return [(1 / len(waiting), state) for state in waiting]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        row, column, passenger, destination = self.decode(state)
        place = PLACES.index((row, column)) if (row, column) in PLACES else None
        if action == PICKUP and passenger == place:
            return [Outcome(1.0, self.encode(row, column, ABOARD, destination), STEP, False)]
        if action == DROP_OFF and passenger == ABOARD and place is not None:
            next_state, arrived = self.encode(row, column, place, destination), place == destination
            return [Outcome(1.0, next_state, DELIVERY if arrived else STEP, arrived)]
        if action in (PICKUP, DROP_OFF):
            return [Outcome(1.0, state, PENALTY, False)]
        ahead = self.drive(state, action)
        if not self.rainy:
            return [Outcome(1.0, ahead, STEP, False)]
        skids = [state if ahead == state else self.drive(state, side) for side in SIDEWAYS[action]]
        return [Outcome(0.8, ahead, STEP, False)] + [Outcome(0.1, s, STEP, False) for s in skids]

    def legal_actions(self, state: int) -> list[int] | None:
        if not self.masked:
            return None
        return [a for a in range(len(ACTIONS)) if self.outcomes(state, a)[0].next_state != state]

    def drive(self, state: int, direction: int) -> int:
        """The state one cell on, or the same state if a wall or the edge is in the way."""
        row, column, passenger, destination = self.decode(state)
        down, right = MOVES[direction]
        on_the_map = 0 <= row + down < SIZE and 0 <= column + right < SIZE
        if not on_the_map or (right and (row, min(column, column + right)) in WALLS):
            return state
        return self.encode(row + down, column + right, passenger, destination)

    def is_penalty(self, state: int, action: int, next_state: int, reward: float) -> bool:
        return reward == PENALTY

    def describe(self, state: int) -> str:
        row, column, passenger, destination = self.decode(state)
        taxi, goal = f"taxi at row {row}, column {column}", LETTERS[destination]
        if passenger == destination:
            return f"{taxi}; passenger delivered to {goal}"
        where = "aboard" if passenger == ABOARD else f"at {LETTERS[passenger]}"
        return f"{taxi}; passenger {where}, for {goal}"

    def render(self, state: int) -> str:
        row, column, passenger, _ = self.decode(state)
        cells = {place: f" {letter} " for place, letter in zip(PLACES, LETTERS, strict=True)}
        if passenger != ABOARD:
            cells[PLACES[passenger]] = f" {LETTERS[passenger]}*"
        mark = "*" if passenger == ABOARD else cells.get((row, column), "   ")[1]
        cells[row, column] = f"[{mark}]"
        lines = [
            "".join(cells.get((r, c), "   ") + (":|"[(r, c) in WALLS]) for c in range(SIZE))
            for r in range(SIZE)
        ]
        edge = "+" + "-" * (4 * SIZE - 1) + "+"
        return "\n".join([edge, *(f"|{line[:-1]}|" for line in lines), edge, self.describe(state)])

    def layout(self) -> Layout:
        letters = dict(zip(PLACES, LETTERS, strict=True))
        return Layout(
            map=["".join(letters.get((r, c), ".") for c in range(SIZE)) for r in range(SIZE)],
            fences=[((row, column), (row, column + 1)) for row, column in sorted(WALLS)],
            moves=dict(zip(ACTIONS, MOVES, strict=False)),
        )

    def place(self, state: int) -> Cell | None:
        """A page for each destination, with a panel for each place where the passenger can be."""
        row, column, passenger, destination = self.decode(state)
        if passenger == destination:
            return None
        where = "aboard" if passenger == ABOARD else f"at {LETTERS[passenger]}"
        return Cell(row, column, f"passenger {where}", f"for {LETTERS[destination]}")

    def pieces(self, state: int) -> dict[str, tuple[int, int]]:
        row, column, passenger, destination = self.decode(state)
        where = (row, column) if passenger == ABOARD else PLACES[passenger]
        return {"taxi": (row, column), "passenger": where, "destination": PLACES[destination]}

    @classmethod
    def params_from_gym(cls, arguments: Mapping[str, Any]) -> dict[str, Any]:
        fixed = {"fickle_passenger": False, "rainy_probability": 0.8, "fickle_probability": 0.3}
        return renamed(arguments, {"is_rainy": "rainy"}, fixed)

    def gym_attributes(self) -> dict[str, Any]:
        import numpy as np

        desc, last = np.asarray(GYM_MAP, "c"), SIZE - 1
        return {"desc": desc, "locs": list(PLACES), "max_row": last, "max_col": last}
