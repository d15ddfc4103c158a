"""The colours and marks that all pictures of states share."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from rlkatas.base.arrays import Floats

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
ORANGE, SKY, YELLOW, BLUE = "#E69F00", "#56B4E9", "#F0E442", "#0072B2"
GREEN, PINK, VERMILION = "#009E73", "#CC79A7", "#D55E00"
HALO: list[patheffects.AbstractPathEffect] = [patheffects.withStroke(linewidth=2, foreground="w")]
PIECES = (
    ("o", BLUE, 1.0),
    ("o", YELLOW, 0.55),
    ("s", SKY, 1.6),
    ("D", PINK, 0.7),
    ("^", GREEN, 0.7),
)


def scale_for(values: Floats) -> Normalize:
    """A colour scale over the finite values."""
    finite = values[np.isfinite(values)]
    return Normalize(*((finite.min(), finite.max()) if finite.size else (0, 1)))


def brief(value: float) -> str:
    """A value in the few digits that fit in a cell."""
    if 100 <= abs(value) < 1e5:
        return f"{value:.0f}"
    return f"{value:.2f}" if 0 < abs(value) < 1 else f"{value:.3g}"


def trace(axes: Axes, xs: Sequence[float], ys: Sequence[float], width: float = 2.5) -> None:
    """The path of one episode, with a white edge so that hue is not all it has."""
    edge = [patheffects.withStroke(linewidth=width + 1.5, foreground="white")]
    axes.plot(xs, ys, color=VERMILION, linewidth=width, label="path taken", path_effects=edge)


def draw_pieces(axes: Axes, pieces: Mapping[str, tuple[float, float]], size: float) -> None:
    """A marker at each (x, y). Smaller ones lie on top, so that all show in a shared place."""
    for (name, at), (shape, colour, share) in zip(pieces.items(), cycle(PIECES)):
        axes.plot(
            *at, shape, color=colour, mec="black", mew=0.6, markersize=size * share, label=name,
            zorder=4 - share,
        )  # fmt: skip


def add_legend(figure: Figure, extra: Sequence[Any] = ()) -> None:
    """One legend under the figure, for all that is labelled in it."""
    handles = [handle for axes in figure.axes for handle in axes.get_legend_handles_labels()[0]]
    if named := {str(handle.get_label()): handle for handle in (*handles, *extra)}:
        figure.legend(
            named.values(), named, loc="outside lower center", ncols=4, frameon=False,
            markerscale=0.5,
        )  # fmt: skip


def name_actions(axis: Any, actions: Sequence[str]) -> None:
    """Put the actions' names on an axis that counts them, or as many as fit."""
    stride = -(-len(actions) // 12)
    axis.set_ticks(range(0, len(actions), stride), actions[::stride])
