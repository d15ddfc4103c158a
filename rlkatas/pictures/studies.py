"""A parameter study: one figure of a sweep, against one of its parameters."""

from collections import defaultdict
from numbers import Real

import numpy as np
from matplotlib.figure import Figure

from rlkatas.base.files import PathLike
from rlkatas.base.wording import settings
from rlkatas.pictures.curves import Line, add_legend, draw_line, look_of
from rlkatas.pictures.figures import Picture, finish
from rlkatas.sweeps.standings import Standing


def plot_study(
    standings: list[Standing],
    parameter: str,
    figure_name: str,
    varied: set[str],
    path: PathLike | None,
) -> Figure:
    """A line for each agent and each combination of the other `varied` parameters."""
    lines: dict[tuple[str, str], list[Standing]] = defaultdict(list)
    for standing in sorted(
        standings, key=lambda s: str([v for k, v in s.params.items() if k != parameter])
    ):
        others = {k: v for k, v in standing.params.items() if k in varied - {parameter}}
        lines[standing.agent, settings(others)].append(standing)
    table, has_one_agent = standings[0].setting.table, len({s.agent for s in standings}) == 1
    figure = Picture(
        f"{standings[0].agent + ' on ' if has_one_agent else ''}{table.name}: means with 95% bands",
        9,
        5,
    )
    axes = figure.subplots()
    is_number = all(isinstance(standing.params[parameter], Real) for standing in standings)
    for place, ((agent, label), points) in enumerate(lines.items()):
        points.sort(key=lambda standing: standing.params[parameter] if is_number else 0)
        x = [s.params[parameter] if is_number else str(s.params[parameter]) for s in points]
        y, band = np.array([standing.estimate(figure_name) for standing in points], float).T
        label = label if label and has_one_agent else f"{agent} {label}"
        draw_line(axes, Line(label, x, np.array(y), np.nan_to_num(band), look_of(place)))
    axes.set_xlabel(parameter, parse_math=False)
    axes.set_ylabel(figure_name.replace("_", " "), parse_math=False)
    for text in axes.get_xticklabels():
        text.set_parse_math(False)
    add_legend(figure)
    return finish(figure, path)
