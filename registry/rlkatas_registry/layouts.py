"""Where an environment's states lie, as plain data from which its pictures are drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


class Cell(NamedTuple):
    """A state's place in a grid. Panels are drawn side by side, and pages one at a time."""

    row: int
    column: int
    panel: str = ""
    page: str = ""


class Point(NamedTuple):
    """A state's place in the plane, or along a line."""

    x: float
    y: float = 0.0
    label: str = ""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The scenery around the states. `Environment.place` puts each state in it."""

    kind: Literal["grid", "points", "line"] = "grid"
    map: Sequence[str] = ()
    """A grid's rows, with a letter for each cell. A dot is plain ground, and # a wall."""
    legend: Mapping[str, str] = field(default_factory=dict)
    """The name of each letter of the map that is to be coloured, such as {"G": "goal"}."""
    fences: Sequence[tuple[tuple[int, int], tuple[int, int]]] = ()
    """Pairs of neighbouring cells that have a wall between them."""
    moves: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """The (rows, columns) by which an action moves, for its arrow. Others are shown by name."""
    upward: bool = False
    """Whether rows count from the bottom, as in a chart."""

    x_label: str = ""
    y_label: str = ""
    action_label: str = "action"
    x_ticks: Mapping[int, str] = field(default_factory=dict)
    """Text to show in place of a column's number."""
    notes: Sequence[Point] = ()
    """Labels to write among the points."""
    shown: Sequence[Any] | None = None
    """The states whose values are drawn, if there are too many to draw them all."""
