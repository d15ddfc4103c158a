"""Read an environment's layout and the places of its states, and refuse what cannot be drawn."""

import math
import operator
from dataclasses import fields
from functools import cached_property
from numbers import Real
from typing import Any

from rlkatas_registry.contracts import Environment
from rlkatas_registry.errors import RlkatasError
from rlkatas_registry.layouts import Cell, Layout, Point

MOST_CELLS = 4_000_000


def placement_of(env: Environment) -> "Placement | None":
    """The placement of an environment whose states are numbered, if it has a layout."""
    layout: object = env.layout()
    if layout is None:
        return None
    if not isinstance(layout, Layout):
        raise RlkatasError(f"layout() must give a Layout or None, not {layout!r:.80}.")
    return Placement(env, layout)


def natural_of(env: Environment) -> Any:
    """The environment itself, and not the view that numbers its states."""
    return getattr(env, "natural", env)


def overrides(env: Environment, method: str) -> bool:
    """Whether the environment, or the one that it numbers, has its own version of a method."""
    return getattr(type(natural_of(env)), method) is not getattr(Environment, method)


class Placement:
    """A checked layout, with a `Cell` or a `Point` for each state that has a place."""

    def __init__(self, env: Environment, layout: Layout) -> None:
        self.env, self.layout = env, layout
        _check(layout, env)

    def place(self, state: int) -> Any:
        """The state's `Cell` or `Point`, or None."""
        return self._read(self.env.place(state), state, "place")

    def pieces(self, state: int) -> dict[str, Any]:
        """The place of each thing that a replay shows."""
        given = self.env.pieces(state).items()
        return {str(name): self._read(at, state, "pieces") for name, at in given if at is not None}

    @cached_property
    def places(self) -> dict[int, Any]:
        """The place of each state that is shown."""
        states = range(self.env.n_states) if self.layout.shown is None else self.layout.shown
        places = {int(state): at for state in states if (at := self.place(state)) is not None}
        if not places:
            raise RlkatasError("No state has a place. Give the environment a place(state).")
        if self.layout.kind == "grid":
            owners: dict[Cell, int] = {}
            for state, cell in places.items():
                if (other := owners.setdefault(cell, state)) != state:
                    raise RlkatasError(
                        f"place() puts {self.env.describe(other)} and {self.env.describe(state)} "
                        f"in one cell, {cell[:2]}. Give them different panels."
                    )
        return places

    @cached_property
    def extent(self) -> tuple[range, range]:
        """A grid's rows and columns: those of the map, or else those that the states span."""
        if self.layout.map:
            return range(len(self.layout.map)), range(len(self.layout.map[0]))
        rows, columns, *_ = zip(*self.places.values(), strict=True)
        extent = range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)
        if math.prod(map(len, extent)) > MOST_CELLS:
            raise RlkatasError(f'The places span over {MOST_CELLS:,} cells. Use kind="points".')
        return extent

    def summary(self) -> dict[str, Any]:
        """The layout, and the place and the pieces of each state shown, ready for JSON."""
        scenery = {field.name: getattr(self.layout, field.name) for field in fields(Layout)}
        return scenery | {
            "shown": list(self.places),
            "places": list(self.places.values()),
            "pieces": [self.pieces(state) for state in self.places],
        }

    def _read(self, given: Any, state: int, method: str) -> Cell | Point | None:
        if given is None:
            return None
        is_grid, rows = self.layout.kind == "grid", self.layout.map
        try:
            if not is_grid:
                return _point(given)
            cell = _cell(given)
        except (TypeError, ValueError):
            wanted = "a whole (row, column)" if is_grid else "a finite (x, y)"
        else:
            if not rows or (0 <= cell.row < len(rows) and 0 <= cell.column < len(rows[0])):
                return cell
            wanted = f"a cell of the {len(rows)} x {len(rows[0])} map"
        where = self.env.describe(state)
        raise RlkatasError(f"{method}() gave {given!r:.80} for {where}, not {wanted}.")


def _cell(given: Any) -> Cell:
    row, column, *names = given if isinstance(given, tuple | list) else (0, given)
    return Cell(operator.index(row), operator.index(column), *map(str, names))


def _point(given: Any) -> Point:
    x, y, label = Point(given) if isinstance(given, Real) else Point(*given)  # type: ignore[arg-type]
    if not (math.isfinite(x) and math.isfinite(y)):
        raise ValueError
    return Point(float(x), float(y), str(label))


def _check(layout: Layout, env: Environment) -> None:
    def need(holds: bool, member: str, rule: str) -> None:
        if not holds:
            found = getattr(layout, member)
            raise RlkatasError(f"A layout's {member} must be {rule}, not {found!r:.80}.")

    rows = layout.map
    need(layout.kind in ("grid", "points", "line"), "kind", "grid, points or line")
    is_text = not isinstance(rows, str) and all(isinstance(row, str) and row for row in rows)
    need(is_text and len(set(map(len, rows))) < 2, "map", "a list of strings of one length")
    need(all(len(letter) == 1 for letter in layout.legend), "legend", "keyed by single letters")
    moves = layout.moves if isinstance(layout.moves, dict) else {"": ()}
    are_moves = all(name in env.actions and len(move) == 2 for name, move in moves.items())
    need(are_moves, "moves", "a dict from actions' names to (rows, columns)")
    need(all(math.dist(*pair) == 1 for pair in layout.fences), "fences", "pairs of neighbours")
    need(all(isinstance(note, Point) for note in layout.notes), "notes", "a list of Points")
    need(all(state in range(env.n_states) for state in layout.shown or ()), "shown", "states")
