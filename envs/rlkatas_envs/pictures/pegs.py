"""Pictures of the Tower of Hanoi."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from rlkatas import Floats, Ints
from rlkatas_envs.pictures import cells

CORNERS = np.array([[0, 0], [0.5, 0.75**0.5], [1, 0]])
TAG = {"boxstyle": "round,pad=0.1", "facecolor": "white", "linewidth": 0}
FINEST = 8  # with more disks than this, one dot stands for a small triangle of states


def draw_pegs(axes: Axes, towers: list[list[int]]) -> None:
    """The three pegs and their disks."""
    disks = sum(map(len, towers))
    axes.vlines(range(3), 0, disks + 0.6, color="0.4", linewidth=4, zorder=0)
    for peg, tower in enumerate(towers):
        sizes = np.array(tower) / disks
        colours = colormaps["cividis"](1 - 0.9 * sizes)
        levels = np.arange(len(tower))
        axes.bar(peg, 0.92, 0.15 + 0.75 * sizes, levels, color=colours, edgecolor="black")
    axes.set(
        xlim=(-0.6, 2.6), ylim=(0, max(disks, 6) + 1), xticks=range(3), yticks=[], xlabel="peg"
    )
    axes.spines[["left", "top", "right"]].set_visible(False)


def draw_triangle(
    figure: Figure, disks: int, move: Callable[[int, int], int], values: Floats, path: Sequence[int]
) -> None:
    """The graph of states and legal moves, which is a Sierpinski triangle, coloured by value."""
    figure.set_size_inches(9, 7.5)
    axes, depth = figure.subplots(), min(disks, FINEST)
    states = np.arange(3**depth)  # every place for the largest disks
    points = positions(states, disks)
    if disks < FINEST:
        moves = [(s, move(s, action)) for s in range(3**depth) for action in range(6)]
        axes.add_collection(LineCollection(list(points[moves]), color="0.7", lw=0.8, zorder=0))
    size = min(26, 330 / 2**depth + 0.6)
    route = positions(np.array(path), disks).T
    axes.plot(*route, color=cells.VERMILION, lw=min(size + 4, 8), label="path taken", zorder=1)
    shades = np.where(states == 3**disks - 1, np.nan, values[states])  # play has ended there
    colours = colormaps["viridis"].with_extremes(bad="0.75")
    dots = axes.scatter(
        points[:, 0], points[:, 1], s=size**2, c=shades, cmap=colours, norm=cells.scale_for(shades),
        linewidths=0, plotnonfinite=True,
    )  # fmt: skip
    figure.colorbar(dots, label="value", shrink=0.7)
    for peg, name in enumerate(("start: all on peg 0", "all on peg 1", "goal: all on peg 2")):
        x, y = CORNERS[peg] + (0, 0.05 if peg == 1 else -0.06)
        axes.text(x, y, name, ha="center", va="center")
    caption = "Each dot is a state. Neighbours are one legal move apart."
    if disks > FINEST:
        caption = f"Each dot stands for the states that agree on the {FINEST} largest disks."
    elif disks <= 3:
        caption += "\nThe digits are the disks' pegs, smallest disk first."
        for state, (x, y) in enumerate(points):
            digits = np.base_repr(state, 3).zfill(disks)
            axes.text(x, y, digits, ha="center", va="center", size=9, bbox=TAG)
    axes.set(aspect="equal", xlim=(-0.13, 1.13), ylim=(-0.1, 0.96), xticks=[], yticks=[])
    axes.set(xlabel=caption, frame_on=False)
    axes.legend(loc="upper left", frameon=False)


def positions(states: Ints, disks: int) -> Floats:
    """The largest disk picks a third of the triangle, the next a third of that, and so on."""
    points = np.zeros((len(states), 2))
    corner_of = np.tile(np.arange(3), (len(states), 1))
    for rank in range(disks):
        corner = corner_of[np.arange(len(states)), states // 3**rank % 3]
        points += CORNERS[corner] * 2 ** (disks - 1 - rank)
        corner_of = (-corner[:, None] - corner_of) % 3  # each third is mirrored about its corner
    return points / ((1 << disks) - 1)
