"""What a learner sees after a pass: their code's score, its curve and one episode."""

import numpy as np

import rlkatas
from rlkatas import Training
from rlkatas.authoring import number
from rlkatas_dojo.grading.verdicts import Verdict

WIDTH, HEIGHT = 60, 8
MOST_FRAMES = 260


def present(training: Training | str | list[str], plot: str | None) -> Verdict:
    """The text and the frames of a run that used the learner's code, or the kata's own text."""
    if not isinstance(training, Training):
        text = training if isinstance(training, str) else "\n".join(training)
        note = "\nThis kata has no curve, so no picture was written." if plot else ""
        return Verdict("passed", text + note)
    if plot:
        training.plot(plot)
    episode = rlkatas.replay(training.table, training)
    steps = range(len(episode.states))
    frames = [episode.frame(step) for step in [*steps[:-1][: MOST_FRAMES - 1], steps[-1]]]
    opening = f"Your code ran {training.episodes:,} episodes of {training.table.title}."
    return Verdict(
        "passed", "\n".join([opening, *_chart(training), str(training.score)]), frames=frames
    )


def _chart(training: Training) -> list[str]:
    """The return per episode as dots, under a line for the optimum."""
    edges = np.unique(np.linspace(0, training.episodes, WIDTH + 1).astype(int))
    means = training.history.binned(edges)[-1]
    best = means.max() if training.score.best is None else training.score.best
    low, high = min(means.min(), best), max(means.max(), best)
    *levels, top = (round((y - low) / (high - low or 1) * (HEIGHT - 1)) for y in [*means, best])
    lines = []
    for level in reversed(range(HEIGHT if high > low else 1)):
        label = {0: low, HEIGHT - 1: high, top: best}.get(level)
        dots = "".join("*" if at == level else "-" if level == top else " " for at in levels)
        scale = "" if label is None else number(round(label, 2))
        lines.append(f"{scale:>9} |{dots}{' optimum' * (level == top)}".rstrip())
    return [*lines, f"{'':>9} +{'-' * len(levels)}", f"{'':>11}return per episode, first to last"]
