"""A policy on a grid: values as a heat map, and actions as arrows or as a map of their own."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from rlkatas.base.arrays import Floats, Ints
from rlkatas.pictures import grids, marks
from rlkatas.pictures.valued import ValuedPolicy
from rlkatas_registry import Cell, Placement

MOST_ARROWS = 25  # along a side
MOST_PANELS = 9


def draw_values(figure: Figure, placement: Placement, policy: ValuedPolicy) -> None:
    """A heat map for each panel of the page on which the path begins."""
    route = [cell for state in policy.path if (cell := placement.place(state))]
    panels = _panels(placement, policy, route)
    has_policy_maps = not placement.layout.moves and policy.table.n_actions > 1
    all_axes, text_size = _arrange(figure, placement, len(panels), has_policy_maps)
    value_axes, policy_axes = all_axes[-len(panels) :], all_axes[: -len(panels)]
    scale = marks.scale_for(np.array([values for values, _ in panels.values()]))
    for axes, ((page, panel), (values, actions)) in zip(value_axes, panels.items(), strict=True):
        image = _paint(axes, placement, values, "viridis", scale)
        landmarks = grids.draw_scenery(axes, placement)
        axes.set_title(", ".join(filter(None, (panel, page))))
        if text_size:
            _write_values(axes, placement, values, scale, text_size)
        if placement.layout.moves:
            _draw_arrows(axes, placement, values, actions, text_size)
            if cells := [cell for cell in route if (cell.page, cell.panel) == (page, panel)]:
                marks.trace(axes, [cell.column for cell in cells], [cell.row for cell in cells])
    figure.colorbar(image, ax=value_axes, label="value", shrink=0.7)
    if has_policy_maps:
        for axes, twin, maps in zip(policy_axes, value_axes, panels.values(), strict=True):
            image = _draw_policy(axes, placement, *maps, text_size)
            axes.set_title(twin.get_title())
        label = placement.layout.action_label
        bar = figure.colorbar(image, ax=policy_axes, label=label, shrink=0.7)
        marks.name_actions(bar.ax.yaxis, policy.table.actions)
    marks.add_legend(figure, landmarks)


def _panels(
    placement: Placement, policy: ValuedPolicy, route: list[Cell]
) -> dict[tuple[str, str], tuple[Floats, Ints]]:
    """Each (page, panel) with its rows x columns of values, NaN where blank, and of actions."""
    layout, places, (rows, columns) = placement.layout, placement.places, placement.extent
    members: dict[tuple[str, str], list[int]] = {}
    for state, cell in places.items():
        members.setdefault((cell.page, cell.panel), []).append(state)
    visited = [key for cell in route if (key := (cell.page, cell.panel)) in members]
    ranked = dict.fromkeys([*visited, *members])  # of too many panels, the path's come first
    kept = [key for key in ranked if key[0] == next(iter(ranked))[0]][:MOST_PANELS]
    panels = {}
    for key in filter(kept.__contains__, members):
        states, shape = np.array(members[key]), (len(rows), len(columns))
        shown = policy.shown_values(states)
        at = np.array([places[state][:2] for state in members[key]]) - (rows.start, columns.start)
        if layout.map:
            letters = [layout.map[row][column] for row, column in at.tolist()]
            if (is_landmark := np.isin(letters, ["#", *layout.legend])).any():
                shown[is_landmark & ~policy.in_play[states]] = np.nan
        values, actions = panels[key] = np.full(shape, np.nan), np.zeros(shape, int)
        values[*at.T], actions[*at.T] = shown, policy.actions[states]
    return panels


def _arrange(
    figure: Figure, placement: Placement, n_panels: int, has_policy_maps: bool
) -> tuple[list[Axes], float]:
    """The axes, with any policy maps first, and the size of text that fits in a cell, or 0."""
    rows, columns = map(len, placement.extent)
    count = n_panels * (1 + has_policy_maps)
    across = max(n_panels, 2) if has_policy_maps else math.ceil(math.sqrt(count))
    down = math.ceil(count / across)
    width = 9 if count == 1 else max(10 + 3 * (count == 2 and has_policy_maps), 3 * across)
    cell = min((width - 1.6 - 0.6 * across) / across / columns, 6 / rows)  # inches
    figure.set_size_inches(width, 0.9 + down * (0.9 + max(cell * rows, 0.8)))
    axes = [figure.add_subplot(down, across, index + 1) for index in range(count)]
    return axes, min(9, 27 * cell) if cell > 0.2 and max(rows, columns) <= grids.ROOMY else 0


def _paint(
    axes: Axes, placement: Placement, cells: Floats, colours: Colormap | str, scale: Normalize
) -> AxesImage:
    return axes.imshow(
        np.ma.masked_invalid(cells), cmap=colours, norm=scale, extent=grids.edges(placement),
        interpolation="nearest",
    )  # fmt: skip


def _write_values(
    axes: Axes, placement: Placement, values: Floats, scale: Normalize, size: float
) -> None:
    layout, (rows, columns) = placement.layout, placement.extent
    for row, column in np.argwhere(~np.isnan(values)):
        value, x, y, side = values[row, column], columns[column], rows[row], "center"
        if layout.moves:  # the arrow has the middle
            x, y, side = x + 0.47, y + (-0.38 if layout.upward else 0.38), "right"
        shade = "white" if np.isfinite(value) and scale(value) < 0.6 else "black"
        axes.text(x, y, marks.brief(value), ha=side, va="center", size=min(size, 8), color=shade)


def _draw_arrows(
    axes: Axes, placement: Placement, values: Floats, actions: Ints, text_size: float
) -> None:
    """An arrow for each move, and any other action by its name."""
    names, (rows, columns) = placement.env.actions, placement.extent
    moves = np.array([placement.layout.moves.get(name, (0, 0)) for name in names], float)
    lengths, stride = np.hypot(*moves.T), -(-max(values.shape) // MOST_ARROWS)
    shown, is_move = ~np.isnan(values), lengths[actions] > 0
    ys, xs = (index * stride for index in np.nonzero((shown & is_move)[::stride, ::stride]))
    dy, dx = moves[actions[ys, xs]].T / lengths[actions[ys, xs]] * stride
    axes.quiver(
        xs + columns.start, ys + rows.start, dx, dy, angles="xy", units="x", scale=2.4,
        width=0.06 * stride, headwidth=3.5, headlength=3.5, headaxislength=3.2, pivot="middle",
        color="white", edgecolor="black", linewidth=0.5, zorder=3,
    )  # fmt: skip
    for row, column in np.argwhere(shown & ~is_move) if text_size else ():
        axes.text(
            columns[column], rows[row], names[actions[row, column]], ha="center", va="center",
            size=text_size, path_effects=marks.HALO,
        )  # fmt: skip


def _draw_policy(
    axes: Axes, placement: Placement, values: Floats, actions: Ints, text_size: float
) -> AxesImage:
    """A colour for each action, in their order, and its name too where that fits."""
    names, (rows, columns) = placement.env.actions, placement.extent
    colours = ListedColormap(colormaps["RdYlBu"](np.linspace(0.2, 0.8, len(names))))
    chosen = np.where(np.isnan(values), np.nan, actions)
    image = _paint(axes, placement, chosen, colours, Normalize(-0.5, len(names) - 0.5))
    grids.draw_scenery(axes, placement)
    for row, column in np.argwhere(~np.isnan(values)) if text_size else ():
        if len(name := names[actions[row, column]]) <= 5:
            size = min(text_size, 8)
            axes.text(columns[column], rows[row], name, ha="center", va="center", size=size)
    return image
