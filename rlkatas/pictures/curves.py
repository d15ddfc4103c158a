"""Learning curves. Episodes are averaged in bins, so a million draw as clearly as a hundred."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from rlkatas.base.arrays import Floats, Ints
from rlkatas.base.files import PathLike
from rlkatas.base.wording import number
from rlkatas.pictures.figures import Picture, finish
from rlkatas.runner.run import CURVES
from rlkatas.runner.stopping import Monitor
from rlkatas.sweeps.standings import Standing

# Okabe and Ito's palette. Line styles repeat the difference for those who see no colour.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
STYLES = ("-", "--", ":", "-.")
SHOWN = [CURVES.index(name) for name in ("steps", "penalties", "discounted_return")]
MOST_CURVES = 12
POINTS = 300
LONG = 20_000  # episodes, beyond which a linear axis would squeeze the learning into its edge


def plot_training(monitor: Monitor, best: float | None, path: PathLike | None = None) -> Figure:
    """Steps, penalties and return per episode, with the optimum and the exact scores."""
    run = monitor.run
    figure, panels = _panels(f"{run.name} on {run.table.title}", run.table.gamma)
    episodes = run.episodes
    spaced = (
        np.geomspace(1, episodes, POINTS) if episodes > LONG else np.linspace(0, episodes, POINTS)
    )
    edges = np.unique(np.append(0, spaced.round().astype(int)))
    label = "mean in training" if episodes >= POINTS else "in training"
    _draw(panels, edges, run.history.binned(edges)[SHOWN], None, label, color=COLOURS[0])
    if scores := [(c.episodes, c.value) for c in monitor.checkpoints if c.value is not None]:
        style: dict[str, Any] = {"color": COLOURS[1], "markersize": 4, "clip_on": False}
        panels[-1].plot(*zip(*scores, strict=True), "o", label="exact score of the policy", **style)
    _complete(figure, panels, [best], episodes > LONG)
    return finish(figure, path)


def plot_sweep(standings: dict[Standing, str], path: PathLike | None = None) -> Figure:
    """Each setting's mean curves, with 95% confidence bands. The dict holds their labels."""
    shown = list(standings)[:MOST_CURVES]
    some = (
        f", best {len(shown)} of {len(standings)} settings" if len(shown) < len(standings) else ""
    )
    names = ", ".join(dict.fromkeys(standing.agent for standing in shown))
    figure, panels = _panels(
        f"{names} on {shown[0].setting.table.name}: means with 95% bands{some}",
        shown[0].setting.table.gamma,
    )
    for place, standing in enumerate(shown):
        look = {"color": COLOURS[place % len(COLOURS)], "linestyle": STYLES[place % len(STYLES)]}
        _draw(
            panels,
            standing.edges,
            standing.curves[SHOWN],
            standing.bands[SHOWN],
            standings[standing],
            **look,
        )
    longest = max(standing.edges[-1] for standing in shown)
    _complete(figure, panels, [standing.objective[1] for standing in shown], longest > LONG)
    return finish(figure, path)


def _panels(title: str, gamma: float) -> tuple[Figure, Sequence[Axes]]:
    figure = Picture(title, 9, 8)
    panels = figure.subplots(len(SHOWN), sharex=True, height_ratios=(1, 1, 1.5))
    returns = "return per episode" + (f", discounted by {number(gamma, 12)}" if gamma < 1 else "")
    for axes, name in zip(
        panels, ("steps per episode", "penalties per episode", returns), strict=True
    ):
        axes.set_ylabel(name)
        axes.grid(color="0.92")
    panels[-1].set_xlabel("episode")
    return figure, list(panels)


def _draw(
    panels: Sequence[Axes],
    edges: Ints,
    curves: Floats,
    bands: Floats | None,
    label: str,
    **look: Any,
) -> None:
    middles = (edges[:-1] + 1 + edges[1:]) / 2
    marker = "." if len(middles) < 20 else ""
    for index, (axes, means) in enumerate(zip(panels, curves, strict=True)):
        axes.plot(middles, means, marker=marker, linewidth=1.4, label=label, **look)
        if bands is not None:
            low, high = means - bands[index], means + bands[index]
            low = low if axes is panels[-1] else np.maximum(low, 0)  # counts are never negative
            axes.fill_between(middles, low, high, color=look["color"], alpha=0.15, linewidth=0)


def _complete(
    figure: Figure, panels: Sequence[Axes], optima: list[float | None], is_long: bool
) -> None:
    returns = panels[-1]
    for optimum in dict.fromkeys(best for best in optima if best is not None):
        label = f"optimum, {number(optimum, 3)}"
        returns.axhline(optimum, color="black", linewidth=1, linestyle=(0, (6, 3)), label=label)
    for axes in panels:  # the bands of a few runs can be far wider than the curves
        drawn = np.concatenate([line.get_ydata() for line in axes.lines])
        if drawn.size and (room := 0.3 * np.ptp(drawn)):
            low, high = axes.get_ylim()
            axes.set_ylim(max(low, drawn.min() - room), min(high, drawn.max() + room))
    if is_long:
        returns.set(xscale="log", xlabel="episode (log scale)")
    returns.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}" if not is_long else "{x:,.0f}"))
    legend = figure.legend(
        handles=returns.lines, loc="outside lower center", ncols=3, frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
