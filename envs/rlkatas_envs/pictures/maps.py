"""Pictures of the lake and the cliff."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from rlkatas import Floats, Ints
from rlkatas_envs.pictures import cells

LANDMARKS = {"H": ("hole", "0.75"), "C": ("cliff", "0.75"), "G": ("goal", cells.ORANGE)}


def draw_walker(axes: Axes, rows: list[str], cell: tuple[int, int]) -> None:
    """The map, and where the walker stands."""
    cells.frame(axes, len(rows), len(rows[0]))
    size = max(5, min(22, 110 / max(len(rows), len(rows[0]) / 2)))
    axes.plot(*cell[::-1], "o", color=cells.BLUE, markersize=size, label="walker")
    _landmarks(axes, rows)


def draw_map_values(
    figure: Figure,
    rows: list[str],
    moves: Sequence[tuple[int, int]],
    values: Floats,
    policy: Ints,
    path: Sequence[int],
) -> None:
    """A heat map of the values, with the policy as arrows."""
    height, width = shape = len(rows), len(rows[0])
    figure.set_size_inches(9, 2 + 6 * min(1.0, height / width * 1.2))
    values = np.where(np.isin(list("".join(rows)), list(LANDMARKS)), np.nan, values).reshape(shape)
    axes = figure.subplots()
    image = cells.heat_map(axes, values, policy.reshape(shape), moves, cells.scale_for(values))
    figure.colorbar(image, label="value", shrink=0.8)
    cells.trace(axes, [divmod(state, width) for state in path])
    _landmarks(axes, rows)


def _landmarks(axes: Axes, rows: list[str]) -> None:
    letters = np.array([list(row) for row in rows])
    handles = list(axes.get_legend_handles_labels()[0])
    for letter, (name, colour) in LANDMARKS.items():
        if letter in letters:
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
