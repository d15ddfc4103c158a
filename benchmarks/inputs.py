"""Inputs and output that the benchmarks share."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np


def big_lake(folder: Path) -> Path:
    """A 100 x 100 map in which one cell in twenty is a hole."""
    cells = np.random.default_rng(0).choice(["F", "H"], (100, 100), p=[0.95, 0.05])
    cells[0, 0], cells[-1, -1] = "S", "G"
    (file := folder / "lake.txt").write_text("\n".join(map("".join, cells)))
    return file


def print_table(title: str, headings: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print Markdown, a row at a time."""
    print(f"\n## {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
