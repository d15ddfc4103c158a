"""A picture of the Tower of Hanoi."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes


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
