"""Learning curves. Episodes are averaged in bins, so a million draw as clearly as a hundred."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
from rlkatas_registry import unknown

# Okabe and Ito's palette. Line styles repeat the difference for those who see no colour.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
STYLES = ("-", "--", ":", "-.")
MOST_CURVES = 12
POINTS = 300
LONG = 20_000  # episodes, beyond which a linear axis would squeeze the learning into its edge
RETURN = "discounted_return"


@dataclass
class Line:
    """One line of a panel, with half the width of its band if it has one."""

    label: str
    x: Any
    y: Any
    band: Floats | None = None
    look: dict[str, Any] = field(default_factory=dict)


def look_of(place: int) -> dict[str, Any]:
    return {"color": COLOURS[place % len(COLOURS)], "linestyle": STYLES[place % len(STYLES)]}


def plot_training(monitor: Monitor, best: float | None, path: PathLike | None = None) -> Figure:
    """Steps, penalties and return per episode, the optimum, the exact scores and any measures."""
    run, episodes = monitor.run, monitor.run.episodes
    spaced = (
        np.geomspace(1, episodes, POINTS) if episodes > LONG else np.linspace(0, episodes, POINTS)
    )
    edges = np.unique(np.append(0, spaced.round().astype(int)))
    label = "mean in training" if episodes >= POINTS else "in training"
    means = zip(CURVES, run.history.binned(edges), strict=True)
    panels = {name: [Line(label, _middles(edges), y, look=look_of(0))] for name, y in means}
    for name, y in monitor.measured.items():
        panels[name] = [Line(label, monitor.measured_at, y, look=look_of(0))]
    if scores := [(c.episodes, c.value) for c in monitor.checkpoints if c.value is not None]:
        dots = {"color": COLOURS[1], "marker": "o", "markersize": 4, "linestyle": ""}
        x, y = np.array(scores).T
        panels[RETURN].append(Line("exact score of the policy", x, y, look=dots))
    title = f"{run.name} on {run.table.title}"
    return finish(_figure(title, panels, run.table.gamma, [best], None), path)


def plot_sweep(
    standings: dict[Standing, str],
    path: PathLike | None = None,
    curves: Sequence[str] | None = None,
) -> Figure:
    """Each setting's mean curves, with 95% confidence bands. The dict holds their labels."""
    shown = list(standings)[:MOST_CURVES]
    panels: dict[str, list[Line]] = {name: [] for name in shown[0].names}
    for place, standing in enumerate(shown):
        for name, y, band in zip(standing.names, standing.curves, standing.bands, strict=True):
            x = _middles(standing.edges) if name in CURVES else standing.edges[1:]
            panels[name].append(Line(standings[standing], x, y, band, look_of(place)))
    some = (
        f", best {len(shown)} of {len(standings)} settings" if len(shown) < len(standings) else ""
    )
    table, names = shown[0].setting.table, ", ".join(dict.fromkeys(s.agent for s in shown))
    title = f"{names} on {table.name}: means with 95% bands{some}"
    return finish(
        _figure(title, panels, table.gamma, [s.objective[1] for s in shown], curves), path
    )


def _figure(
    title: str, panels: dict[str, list[Line]], gamma: float, optima: list[float | None],
    chosen: Sequence[str] | None,
) -> Figure:  # fmt: skip
    """Unless they are `chosen`, panels in which nothing changes are left out."""
    names = [RETURN if name == "return" else name for name in chosen or ()]
    for name in set(names) - set(panels):
        raise unknown("curve", name, [name for name in panels if name != RETURN])
    names = names or [n for n in panels if n != "return" and _varies(panels[n])] or [RETURN]
    figure = Picture(title, 9, 2.6 + 1.9 * len(names))
    all_axes = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    for axes, name in zip(all_axes, names, strict=True):
        for line in panels[name]:
            draw_line(axes, line, never_negative=name in ("steps", "penalties"))
        for best in dict.fromkeys(optima if name in (RETURN, "value") else ()):
            if best is not None:
                label = f"optimum, {number(best, 3)}"
                axes.axhline(best, color="black", linewidth=1, linestyle=(0, (6, 3)), label=label)
        axes.set_ylabel(_heading(name, gamma), parse_math=False)
        _fit(axes)
    is_long = bool(max(max(line.x, default=0) for line in panels[RETURN]) > LONG)
    all_axes[-1].set(
        xscale="log" if is_long else "linear", xlabel="episode" + " (log scale)" * is_long
    )
    all_axes[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}" if is_long else "{x:,g}"))
    add_legend(figure)
    return figure


def draw_line(axes: Axes, line: Line, never_negative: bool = False) -> None:
    look: dict[str, Any] = {"marker": "." if len(line.x) < 20 else "", "linewidth": 1.4} | line.look
    axes.plot(line.x, line.y, label=line.label, **look)
    if line.band is not None:
        low = np.maximum(line.y - line.band, 0 if never_negative else -np.inf)
        axes.fill_between(
            line.x, low, line.y + line.band, color=look["color"], alpha=0.15, linewidth=0
        )
    axes.grid(color="0.92")


def add_legend(figure: Figure) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    legend = figure.legend(
        list(lines.values()), list(lines), loc="outside lower center", ncols=3, frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def _heading(name: str, gamma: float) -> str:
    if name == RETURN:
        return "return per episode" + (f",\ndiscounted by {number(gamma, 12)}" if gamma < 1 else "")
    return f"{name} per episode" if name in CURVES else name.replace("_", " ")


def _middles(edges: Ints) -> Floats:
    return (edges[:-1] + 1 + edges[1:]) / 2


def _varies(lines: list[Line]) -> bool:
    drawn = np.concatenate([line.y for line in lines])
    return len(np.unique(drawn[np.isfinite(drawn)])) > 1


def _fit(axes: Axes) -> None:
    """Fit the scale to the curves and not to their bands, nor to a few wild early episodes."""
    curves = [np.asarray(line.get_ydata(), float) for line in axes.lines]
    every, later = (
        np.concatenate([y[round(len(y) * skipped) :] for y in curves]) for skipped in (0, 0.05)
    )
    every, later = every[np.isfinite(every)], later[np.isfinite(later)]
    if not (later.size and (span := np.ptp(every))):
        return
    room = max(1.5 * np.ptp(later), span / 20)
    low, high = max(every.min(), later.min() - room), min(every.max(), later.max() + room)
    if high - low < span / 2:
        axes.set_title("the first episodes are off the scale", loc="right", size=8, color="0.35")
    else:
        low, high = every.min(), every.max()
    bottom, top = axes.get_ylim()
    axes.set_ylim(max(bottom, low - 0.1 * (high - low)), min(top, high + 0.1 * (high - low)))
