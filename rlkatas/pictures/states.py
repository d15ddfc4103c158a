"""Pictures of an environment: one state, all values, or a whole episode."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from numbers import Integral
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from rlkatas.base.files import PathLike, replacing
from rlkatas.base.options import GAMMA, Progress
from rlkatas.base.wording import number
from rlkatas.foreign.policies import read_policy
from rlkatas.pictures import charts, grids, heat_maps, points
from rlkatas.pictures.figures import Picture, finish
from rlkatas.pictures.valued import ValuedPolicy
from rlkatas.plugins.numbering import Numbered, numbered
from rlkatas.runner.following import trajectory
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.tables.table import Table, check_state
from rlkatas_registry import Environment, RlkatasError, blame, natural_of, overrides, placement_of

MAX_FRAMES = 1024
STATE_PICTURES = {"grid": grids.draw_state, "points": points.draw_state, "line": charts.draw_state}
VALUE_PICTURES = {
    "grid": heat_maps.draw_values,
    "points": points.draw_values,
    "line": charts.draw_values,
}


def plot_state(env: Environment | Table, state: object, path: PathLike | None = None) -> Figure:
    """One state, given as its number, or as its value if the environment has no `n_states`."""
    env = env.rules if isinstance(env, Table) else env
    view = numbered(env, type(env).__name__)
    if isinstance(view, Numbered) and (view is not env or not isinstance(state, Integral)):
        if not isinstance(state, Hashable) or state not in view.numbers:
            name, example = type(view.natural).__name__, view.states[0]
            raise RlkatasError(f"{name} has no state {state!r}. Its states are like {example!r}.")
        state = view.numbers[state]
    return finish(next(_frames(view, [check_state(state, view.n_states)])), path)


def _frames(env: Environment, states: list[int]) -> Iterator[Picture]:
    """A picture of each state: the environment's own, or else its layout's, or else its text."""
    with blame(f"Drawing {type(natural_of(env)).__name__}"):
        placement = None if overrides(env, "draw") else placement_of(env)
        for state in states:
            figure = Picture(env.describe(state), 5, 4.6)
            if placement is None:
                env.draw(figure.subplots(), state)
                figure.keep_names_plain([*env.actions, env.describe(state)])
            else:
                STATE_PICTURES[placement.layout.kind](figure, placement, state)
                figure.keep_text_plain()
            yield figure


def plot_values(
    table: Table, policy: ArrayLike, gamma: float | None = None, path: PathLike | None = None
) -> Figure:
    """The exact values of a policy or Q-table, with its actions and the path of one episode."""
    chosen = read_policy(table, policy)
    gamma = table.gamma if gamma is None else GAMMA.check(gamma)
    values = evaluate_policy(table, chosen, gamma)
    actions = chosen if chosen.ndim == 1 else chosen.argmax(axis=1)
    figure = Picture(f"{table.title}: values at gamma {number(gamma)}, with no step limit", 9, 6)
    steps, _ = trajectory(table, chosen, seed=0)
    states = [steps[0][0], *(step[3] for step in steps)]
    env, valued = table.rules, ValuedPolicy(table, gamma, values, actions, states)
    with blame(f"Drawing {table.name}"):
        if overrides(env, "draw_values"):
            env.draw_values(figure, values, actions, states)
            figure.keep_names_plain([table.name, *table.actions, *table.params.values()])
            return finish(figure, path)
        if placement := placement_of(env):
            VALUE_PICTURES[placement.layout.kind](figure, placement, valued)
        elif table.n_states == 1:
            charts.draw_action_values(figure, valued)
        else:
            env.draw_values(figure, values, actions, states)
    figure.keep_text_plain()
    return finish(figure, path)


def write_gif(
    env: Environment,
    states: list[int],
    captions: list[str],
    path: Path,
    delay: float,
    progress: Progress | None,
) -> None:
    """One frame per step, and a pause at the end."""
    if len(states) > MAX_FRAMES:
        raise RlkatasError(
            f"A GIF holds at most {MAX_FRAMES:,} frames, and this episode has "
            f"{len(states):,}. Use a later --start, a lower --max-steps or a .txt file."
        )
    frames = []
    for step, figure in enumerate(_frames(env, states)):
        figure.set_title(captions[step])
        frames.append(Image.fromarray(pixels(figure)).quantize(64, Image.Quantize.FASTOCTREE))
        if progress:
            progress("frames", step + 1, len(states))
    lengths = [1000 * max(delay, 0.02)] * (len(frames) - 1) + [1500]
    with replacing(path) as draft:
        frames[0].save(draft, save_all=True, append_images=frames[1:], duration=lengths, loop=0)


def pixels(figure: Figure) -> NDArray[np.uint8]:
    """The figure as height x width x RGB."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    return np.array(canvas.buffer_rgba())[..., :3]  # type: ignore[no-untyped-call]
