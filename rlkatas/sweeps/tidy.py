"""Write a sweep as tidy CSV: one observation to a row, one variable to a column."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rlkatas.base.files import PathLike, destination, replacing
from rlkatas.base.spreadsheets import safe_cell
from rlkatas.sweeps.standings import Standing


class Output:
    """Where `--out` puts things: in a folder, or in NAME.csv with the rest in NAME.sweep."""

    def __init__(self, out: PathLike) -> None:
        path = Path(out).expanduser()
        is_file = path.suffix.lower() == ".csv"
        self.folder = path.with_suffix(".sweep") if is_file else path
        self.runs = destination(path if is_file else path / "runs.csv", [".csv"])
        self.curves = destination(self.folder / "curves.csv", [".csv"])
        self.store = self.folder / "runs.sqlite"

    def write(self, standings: list[Standing]) -> None:
        names = list(dict.fromkeys(name for standing in standings for name in standing.params))
        runs = ((standing, run) for standing in standings for run in standing.runs)
        points = ((standing, point) for standing in standings for point in _points(standing))
        _write(self.runs, names, runs)
        _write(self.curves, names, points)


def _points(standing: Standing) -> Iterator[dict[str, Any]]:
    for bin_, (first, last) in enumerate(zip(standing.edges + 1, standing.edges[1:], strict=False)):
        point = {"first_episode": first, "last_episode": last}
        for name, means, bands in zip(standing.names, standing.curves, standing.bands, strict=True):
            point |= {name: float(means[bin_]), f"{name}_ci": float(bands[bin_])}
        yield point


def _write(path: Path, names: list[str], rows: Iterable[tuple[Standing, dict[str, Any]]]) -> None:
    with (
        replacing(path, keep_old=True) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        for index, (standing, figures) in enumerate(rows):
            if index == 0:
                taken = {"environment", "agent", *figures}
                headings = (f"param.{name}" if name in taken else name for name in names)
                writer.writerow(map(safe_cell, ["environment", "agent", *headings, *figures]))
            setting = [
                standing.setting.table.name,
                standing.agent,
                *map(standing.params.get, names),
            ]
            writer.writerow(map(safe_cell, [*setting, *figures.values()]))
