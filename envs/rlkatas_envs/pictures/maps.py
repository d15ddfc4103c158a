"""Pictures of the lake and the cliff."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from rlkatas import Floats, Ints
from rlkatas_envs.grid import Grid
from rlkatas_envs.pictures import cells

LANDMARKS = {"H": ("hole", "0.75"), "C": ("cliff", "0.75"), "G": ("goal", cells.ORANGE)}


def draw_walker(axes: Axes, grid: Grid, state: int) -> None:
    """The map, and where the walker stands."""
    cells.frame(axes, grid.height, grid.width)
    size = max(5, min(22, 110 / max(grid.height, grid.width / 2)))
    axes.plot(*grid.decode(state)[::-1], "o", color=cells.BLUE, markersize=size, label="walker")
    _landmarks(axes, grid)


def draw_map_values(
    figure: Figure, grid: Grid, values: Floats, policy: Ints, path: Sequence[int]
) -> None:
    """A heat map of the values, with the policy as arrows."""
    shape = grid.height, grid.width
    figure.set_size_inches(9, 2 + 6 * min(1.0, grid.height / grid.width * 1.2))
    values = np.where(np.isin(list(grid.letters), list(LANDMARKS)), np.nan, values).reshape(shape)
    axes = figure.subplots()
    image = cells.heat_map(axes, values, policy.reshape(shape), grid.moves, cells.scale_for(values))
    figure.colorbar(image, label="value", shrink=0.8)
    cells.trace(axes, [grid.decode(state) for state in path])
    _landmarks(axes, grid)


def _landmarks(axes: Axes, grid: Grid) -> None:
    letters = np.array([list(row) for row in grid.rows])
    handles = list(axes.get_legend_handles_labels()[0])
    for letter, (name, colour) in LANDMARKS.items():
        if letter in grid.letters:
            mask = np.ma.masked_equal(letters == letter, False)
            axes.imshow(mask, cmap=ListedColormap([colour]), interpolation="nearest")
            handles.append(Patch(color=colour, label=name))
    if max(letters.shape) <= cells.ROOMY:
        for row, column in np.argwhere(np.isin(letters, ["S", *LANDMARKS])):
            corner = column - 0.42, row - 0.42
            axes.text(
                *corner, letters[row, column], va="top", weight="bold", path_effects=cells.HALO
            )
    axes.figure.legend(
        handles=handles, loc="outside lower center", ncols=4, frameon=False, markerscale=0.6
    )
