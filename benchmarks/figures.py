"""The textbook's figures, against the best-known code for the book."""

import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import yardsticks
from benchmarks.inputs import print_table
from examples import textbook

# The seconds that ShangtongZhang/reinforcement-learning-an-introduction took, on a machine where
# the tutorial loop ran at this rate.
THEIRS = {
    textbook.bandit: 48,
    textbook.cliff: 17,
    textbook.maximization_bias: 14,
    textbook.dyna_maze: 21,
}
THEIR_RATE = 100_000


def figures(folder: Path) -> None:
    def seconds(draw: Callable[[Path], object]) -> float:
        began = time.perf_counter()
        draw(folder / "figure.png")
        return time.perf_counter() - began

    scale = THEIR_RATE / yardsticks.tutorial_loop()
    times = {
        draw.__name__: (scale * theirs, min(seconds(draw), seconds(draw)))
        for draw, theirs in THEIRS.items()
    }
    times["all four"] = sum(a for a, _ in times.values()), sum(b for _, b in times.values())
    rows = ((name, f"{a:.1f}", f"{b:.2f}", f"{a / b:.0f}") for name, (a, b) in times.items())
    print_table(
        "The textbook's figures", ["figure", "theirs, scaled, s", "rlkatas, s", "ratio"], rows
    )
