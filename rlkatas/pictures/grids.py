"""A grid's scenery, and one state in it."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from rlkatas.pictures import marks
from rlkatas_registry import Placement

ROOMY = 21  # up to this many cells a side, there is room for text
COLOURS = {"wall": "0.25", "goal": marks.ORANGE}


def draw_state(figure: Figure, placement: Placement, state: int) -> None:
    """The scenery, and the state's pieces on it."""
    axes, (rows, columns) = figure.subplots(), placement.extent
    landmarks = draw_scenery(axes, placement)
    pieces = {name: (cell.column, cell.row) for name, cell in placement.pieces(state).items()}
    marks.draw_pieces(axes, pieces, max(5, min(22, 110 / max(len(rows), len(columns) / 1.5))))
    if len(pieces) == 1 and (cell := placement.place(state)):  # else the pieces tell it
        axes.set_title(cell.panel)
    marks.add_legend(figure, landmarks)


def draw_scenery(axes: Axes, placement: Placement) -> list[Patch]:
    """Square cells with their landmarks, letters and fences. Gives the landmarks' legend."""
    layout, handles = placement.layout, []
    if layout.map:
        letters = np.array([list(row) for row in layout.map])
        spare = cycle(("0.75", marks.SKY, marks.PINK, marks.GREEN, marks.YELLOW))
        for letter, name in {"#": "wall", **layout.legend}.items():
            if letter in letters:
                colour = COLOURS.get(name) or next(spare)
                mask = np.ma.masked_equal(letters == letter, False)
                axes.imshow(mask, cmap=ListedColormap([colour]), interpolation="nearest", zorder=-1)
                handles.append(Patch(color=colour, label=name))
        if max(letters.shape) <= ROOMY:
            for row, column in np.argwhere(~np.isin(letters, list(".# "))):
                corner = column - 0.43, row + (0.43 if layout.upward else -0.43)
                axes.text(
                    *corner, letters[row, column], va="top", weight="bold", zorder=5,
                    path_effects=marks.HALO,
                )  # fmt: skip
    for (row, column), (other_row, other_column) in layout.fences:
        x, y = (column + other_column) / 2, (row + other_row) / 2
        dx, dy = (row - other_row) / 2, (column - other_column) / 2
        axes.plot((x - dx, x + dx), (y - dy, y + dy), color="black", linewidth=4, zorder=4)
    _frame(axes, placement)
    return handles


def edges(placement: Placement) -> tuple[float, float, float, float]:
    """The left and right edges, then those of the last row and the first."""
    rows, columns = placement.extent
    return columns.start - 0.5, columns.stop - 0.5, rows.stop - 0.5, rows.start - 0.5


def _frame(axes: Axes, placement: Placement) -> None:
    layout, (rows, columns) = placement.layout, placement.extent
    left, right, last, first = edges(placement)
    axes.set(xlim=(left, right), ylim=(first, last) if layout.upward else (last, first))
    axes.set(xlabel=layout.x_label or "column", ylabel=layout.y_label or "row", aspect="equal")
    for axis, span in ((axes.xaxis, columns), (axes.yaxis, rows)):
        axis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
        if max(len(rows), len(columns)) <= ROOMY:
            axis.set_ticks(np.array(span[1:]) - 0.5, minor=True)
    if layout.x_ticks:
        ticks = columns[:: -(-len(columns) // ROOMY)]
        axes.set_xticks(ticks, [layout.x_ticks.get(column, str(column)) for column in ticks])
    axes.yaxis.set_visible(len(rows) > 1)
    axes.grid(which="minor", color="0.8", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.tick_params(which="both", length=0)
