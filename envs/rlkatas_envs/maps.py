"""Read and check a map of letters. Letter case, spaces and blank lines do not matter."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rlkatas import RlkatasError

MAX_CELLS = 1_000_000


class MapFormat(NamedTuple):
    """One game's maps. In all of them S is a start and G a goal."""

    built_in: Mapping[str, str]
    letters: Mapping[str, str]
    obstacles: str
    """The letters that no walk can pass."""


def read_map(source: str | Path, game: MapFormat) -> tuple[list[str], int]:
    """The map's rows, and the length of the walk to a goal from the furthest start."""
    built_in = game.built_in.get(source) if isinstance(source, str) else None
    lines = built_in.split() if built_in else _lines(source, game)
    numbered = {n: "".join(line.split()).upper() for n, line in enumerate(lines, start=1)}
    rows = {n: row for n, row in numbered.items() if row}
    _check_shape(source, rows, game.letters)
    steps = _steps_to_a_goal(list(rows.values()), game.obstacles)
    obstacles = " or ".join(f"{game.letters[letter]}s" for letter in game.obstacles)
    walks = []
    for r, (line, row) in enumerate(rows.items()):
        for start in re.finditer("S", row):
            if (r, start.start()) not in steps:
                raise RlkatasError(
                    f"{source}, line {line}: no goal can be reached from the start in column "
                    f"{start.end()}, because {obstacles} block every way."
                )
            walks.append(steps[r, start.start()])
    return list(rows.values()), max(walks)


def _lines(source: str | Path, game: MapFormat) -> list[str]:
    path = Path(source).expanduser()
    if not path.is_file():
        names = ", ".join(game.built_in)
        raise RlkatasError(f"map must be {names} or a text file, and there is no file {source}.")
    if path.stat().st_size > 4 * MAX_CELLS:
        raise RlkatasError(f"{source} is too large: a map has at most {MAX_CELLS:,} cells.")
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise RlkatasError(f"Cannot read {source} as UTF-8 text: {error}") from error


def _check_shape(source: str | Path, rows: dict[int, str], letters: Mapping[str, str]) -> None:
    *others, last = (f"{letter} ({meaning})" for letter, meaning in letters.items())
    legend = f"{', '.join(others)} and {last}"
    if not rows:
        raise RlkatasError(f"{source} is empty. A map is rows of {legend}.")
    for line, row in rows.items():
        if stray := re.search(f"[^{re.escape(''.join(letters))}]", row):
            raise RlkatasError(f"{source}, line {line}: unknown letter {stray[0]!r}. Use {legend}.")
    [(width, _)] = Counter(map(len, rows.values())).most_common(1)
    for line, row in rows.items():
        if len(row) != width:
            raise RlkatasError(
                f"{source}, line {line}: this row has {len(row)} cells, but others have {width}."
            )
    if width * len(rows) > MAX_CELLS:
        raise RlkatasError(f"{source} is too large: a map has at most {MAX_CELLS:,} cells.")
    for letter, meaning in (("S", "start"), ("G", "goal")):
        if not any(letter in row for row in rows.values()):
            where = f"lines {min(rows)} to {max(rows)}"
            raise RlkatasError(f"{source}, {where}: there is no {meaning}. Mark one with {letter}.")


def _steps_to_a_goal(rows: list[str], obstacles: str) -> dict[tuple[int, int], int]:
    ground = {
        (r, c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x not in obstacles
    }
    queue = [cell for cell, letter in ground.items() if letter == "G"]
    steps = dict.fromkeys(queue, 0)
    for r, c in queue:
        for beside in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if beside in ground and beside not in steps:
                steps[beside] = steps[r, c] + 1
                queue.append(beside)
    return steps
