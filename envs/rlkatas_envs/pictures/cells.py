"""The parts of any picture of a grid."""

from collections.abc import Sequence

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from rlkatas import Floats, Ints

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
ORANGE, SKY, YELLOW, BLUE, VERMILION = "#E69F00", "#56B4E9", "#F0E442", "#0072B2", "#D55E00"
HALO: list[patheffects.AbstractPathEffect] = [patheffects.withStroke(linewidth=2, foreground="w")]
ROOMY = 16  # up to this many cells a side, there is room for text
MOST_ARROWS = 25  # along a side


def frame(axes: Axes, height: int, width: int) -> None:
    """Square cells, with row 0 at the top."""
    axes.set(xlim=(-0.5, width - 0.5), ylim=(height - 0.5, -0.5), aspect="equal")
    axes.set(xlabel="column", ylabel="row")
    for axis, size in ((axes.xaxis, width), (axes.yaxis, height)):
        axis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
        if max(height, width) <= ROOMY:
            axis.set_ticks(np.arange(size - 1) + 0.5, minor=True)
    axes.grid(which="minor", color="0.8", linewidth=0.6)
    axes.tick_params(which="both", length=0)


def scale_for(values: Floats) -> Normalize:
    """A colour scale over the finite values."""
    finite = values[np.isfinite(values)]
    return Normalize(*((finite.min(), finite.max()) if finite.size else (0, 1)))


def heat_map(
    axes: Axes, values: Floats, policy: Ints, moves: Sequence[tuple[int, int]], scale: Normalize
) -> AxesImage:
    """Each cell's value as a colour, and its move as an arrow. Cells that hold NaN stay blank."""
    image = axes.imshow(np.ma.masked_invalid(values), cmap="viridis", norm=scale)
    frame(axes, *values.shape)
    side = max(values.shape)
    stride = -(-side // MOST_ARROWS)
    shown = ~np.isnan(values) & (policy < len(moves))
    rows, columns = (index * stride for index in np.nonzero(shown[::stride, ::stride]))
    down, right = np.array(moves)[policy[rows, columns]].T * stride
    axes.quiver(
        columns, rows, right, down, angles="xy", units="x", scale=2.4, width=0.06 * stride,
        headwidth=3.5, headlength=3.5, headaxislength=3.2, pivot="middle",
        color="white", edgecolor="black", linewidth=0.5, zorder=3,
    )  # fmt: skip
    if side <= ROOMY:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                shade = "white" if np.isfinite(value) and scale(value) < 0.6 else "black"
                text = f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
                text = f"{value:.2f}" if 0 < abs(value) < 1 else text
                axes.text(
                    column + 0.47, row + 0.38, text, ha="right", va="center", size=8, color=shade
                )
    return image


def trace(axes: Axes, cells: Sequence[tuple[int, int]]) -> None:
    """The path of one episode."""
    rows, columns = zip(*cells, strict=True)
    edge = [patheffects.withStroke(linewidth=4, foreground="white")]  # so hue is not all it has
    axes.plot(columns, rows, color=VERMILION, linewidth=2.5, label="path taken", path_effects=edge)
