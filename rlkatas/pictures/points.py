"""States as points in the plane, joined where one step leads from one to another."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from rlkatas.base.arrays import Floats
from rlkatas.pictures import marks
from rlkatas.pictures.valued import ValuedPolicy
from rlkatas_registry import Placement

TAG = {"boxstyle": "round,pad=0.1", "facecolor": "white", "linewidth": 0}
MOST_LINKS, MOST_ARROWS, MOST_LABELS, MOST_ACTION_NAMES = 10_000, 100, 30, 12


def draw_state(figure: Figure, placement: Placement, state: int) -> None:
    """All the points in grey, and the state's pieces among them."""
    axes, points = figure.subplots(), _coordinates(placement)
    size = _dot_size(len(points)) / 2
    axes.plot(*points.T, "o", color="0.8", markersize=size, markeredgewidth=0)
    pieces = {name: point[:2] for name, point in placement.pieces(state).items()}
    marks.draw_pieces(axes, pieces, max(8, 2 * size))
    _frame(axes, placement)
    marks.add_legend(figure)


def draw_values(figure: Figure, placement: Placement, policy: ValuedPolicy) -> None:
    """Each point in its value's colour, with the policy's steps if there is room."""
    figure.set_size_inches(9, 7.5)
    axes, places, points = figure.subplots(), placement.places, _coordinates(placement)
    values, size = policy.shown_values(np.array(list(places))), _dot_size(len(places))
    _draw_links(axes, placement, policy)
    if route := [point[:2] for state in policy.path if (point := placement.place(state))]:
        xs, ys = zip(*route, strict=True)
        axes.plot(xs, ys, color=marks.VERMILION, lw=min(size + 4, 8), label="path taken", zorder=1)
    dots = axes.scatter(
        points[:, 0], points[:, 1], s=size**2, c=values, norm=marks.scale_for(values),
        cmap=colormaps["viridis"].with_extremes(bad="0.75"), linewidths=0, plotnonfinite=True,
    )  # fmt: skip
    figure.colorbar(dots, label="value", shrink=0.7)
    if len(places) <= MOST_ARROWS:
        for state in np.array(list(places))[~np.isnan(values)]:
            _draw_choice(axes, placement, policy, state, size)
    _frame(axes, placement)
    marks.add_legend(figure)


def _draw_links(axes: Axes, placement: Placement, policy: ValuedPolicy) -> None:
    table, places = policy.table, placement.places
    if len(places) <= MOST_LINKS and placement.layout.shown is None:
        pairs = np.unique(table.state.astype(np.int64) * table.n_states + table.next_state)
        if len(pairs) <= MOST_LINKS:
            ends = (divmod(pair, table.n_states) for pair in pairs.tolist())
            links = [(places[a][:2], places[b][:2]) for a, b in ends if a in places and b in places]
            axes.add_collection(LineCollection(links, color="0.7", lw=0.8, zorder=0))


def _draw_choice(
    axes: Axes, placement: Placement, policy: ValuedPolicy, state: int, size: float
) -> None:
    """An arrow to the likeliest next state, and the action's name if there are few states."""
    action, here = policy.actions[state], placement.places[state][:2]
    likeliest = max(policy.table.row(state, action), key=lambda outcome: outcome.probability)
    if (there := placement.place(likeliest.next_state)) and there[:2] != here:
        arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": size / 2, "shrinkB": size / 2}
        axes.annotate("", there[:2], here, arrowprops=arrow)
    if len(placement.places) <= MOST_ACTION_NAMES:
        axes.annotate(
            policy.table.actions[action], here, (size / 2 + 3, 3), textcoords="offset points",
            path_effects=marks.HALO,
        )  # fmt: skip


def _frame(axes: Axes, placement: Placement) -> None:
    layout = placement.layout
    for x, y, label in placement.places.values() if len(placement.places) <= MOST_LABELS else ():
        axes.text(x, y, label, ha="center", va="center", size=9, bbox=TAG)
    for x, y, label in layout.notes:
        axes.text(x, y, label, ha="center", va="center")
        axes.update_datalim([(x, y)])
    axes.margins(0.1, 0.06)
    axes.set(xticks=[], yticks=[], xlabel=layout.x_label, ylabel=layout.y_label, frame_on=False)
    axes.set_aspect("equal", adjustable="datalim")


def _coordinates(placement: Placement) -> Floats:
    return np.array([point[:2] for point in placement.places.values()])


def _dot_size(count: int) -> float:
    """In points. It shrinks fast enough for a fractal, whose states crowd along lines."""
    return min(26, 330 / math.pow(count, 0.63) + 0.6)
