"""Pictures that an environment draws itself: one state, all values, or a whole episode."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from rlkatas.base.files import PathLike, replacing
from rlkatas.base.options import GAMMA, Progress
from rlkatas.base.wording import number
from rlkatas.pictures.figures import Picture, finish
from rlkatas.runner.following import trajectory
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.policies import read_policy
from rlkatas.tables.table import Table, check_state
from rlkatas_registry import Environment, RlkatasError, blame

MAX_FRAMES = 1024


def plot_state(env: Environment, state: int, path: PathLike | None = None) -> Figure:
    """One state."""
    state = check_state(state, env.n_states)
    with blame(f"Drawing {type(env).__name__}"):
        figure = Picture(env.describe(state), 5, 4.6)
        env.draw(figure.subplots(), state)
    return finish(figure, path)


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
    with blame(f"Drawing {table.name}"):
        table.rules.draw_values(figure, values, actions, states)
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
    for step, state in enumerate(states):
        figure = plot_state(env, state)
        figure.suptitle(captions[step], parse_math=False)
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
