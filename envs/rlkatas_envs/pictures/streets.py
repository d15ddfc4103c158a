"""Pictures of Taxi."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from rlkatas import Floats, Ints
from rlkatas_envs.pictures import cells
from rlkatas_envs.taxi_map import ABOARD, ACTIONS, LETTERS, MOVES, PICKUP, PLACES, SIZE, WALLS


def draw_taxi(axes: Axes, row: int, column: int, passenger: int, destination: int) -> None:
    """The streets, the taxi, the passenger and where they want to go."""
    cells.frame(axes, SIZE, SIZE)
    _streets(axes)
    goal_row, goal_column = PLACES[destination]
    corner = goal_column - 0.5, goal_row - 0.5
    axes.add_patch(Rectangle(corner, 1, 1, color=cells.SKY, alpha=0.6, label="destination"))
    axes.plot(column, row, "s", color=cells.YELLOW, mec="black", markersize=24, label="taxi")
    where = (row, column) if passenger == ABOARD else PLACES[passenger]
    axes.plot(*where[::-1], "o", color=cells.BLUE, mec="white", markersize=13, label="passenger")
    axes.figure.legend(loc="outside lower center", ncols=3, frameon=False, markerscale=0.55)


def draw_street_values(
    figure: Figure, values: Floats, policy: Ints, path: Sequence[tuple[int, int, int, int]]
) -> None:
    """For the destination of the path, a heat map for each place where the passenger can be."""
    destination = path[0][3]
    passengers = [place for place in range(ABOARD + 1) if place != destination]
    states = np.arange(len(values)).reshape(SIZE, SIZE, -1, len(PLACES)).T[destination, passengers]
    states = states.transpose(0, 2, 1)  # passenger, row, column
    figure.set_size_inches(9, 9)
    panels, scale = figure.subplots(2, 2), cells.scale_for(values[states])
    for axes, passenger, grid in zip(panels.flat, passengers, states, strict=True):
        image = cells.heat_map(axes, values[grid], policy[grid], MOVES, scale)
        _streets(axes)
        for row, column in np.argwhere(policy[grid] >= PICKUP):
            name = ACTIONS[policy[grid][row, column]]
            axes.text(column, row, name, ha="center", va="center", size=9, path_effects=cells.HALO)
        if route := [(row, column) for row, column, place, _ in path if place == passenger]:
            cells.trace(axes, route)
            figure.legends.clear()
            figure.legend(handles=axes.lines[-1:], loc="outside lower center", frameon=False)
        where = "aboard" if passenger == ABOARD else f"at {LETTERS[passenger]}"
        axes.set_title(f"passenger {where}, for {LETTERS[destination]}")
    figure.colorbar(image, ax=panels, label="value", shrink=0.6)


def _streets(axes: Axes) -> None:
    for row, column in WALLS:
        axes.vlines(column + 0.5, row - 0.5, row + 0.5, color="black", linewidth=4, zorder=4)
    for letter, (row, column) in zip(LETTERS, PLACES, strict=True):
        corner = column - 0.44, row - 0.44
        axes.text(*corner, letter, va="top", weight="bold", path_effects=cells.HALO, zorder=5)
