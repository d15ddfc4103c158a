"""Read and check a map of letters: a built-in one, a file, text, a list or an array."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rlkatas import RlkatasError
from rlkatas_envs.map_rows import MAX_CELLS, Row, rows_in, too_large

MapSource = list[Any] | str | Path


class MapFormat(NamedTuple):
    """One game's maps. In all of them S is a start and G a goal."""

    built_in: Mapping[str, str]
    letters: Mapping[str, str]
    obstacles: str
    """The letters that no walk can pass."""


def read_map(given: MapSource, game: MapFormat) -> tuple[list[str], int]:
    """The map's rows, and the length of the walk to a goal from the furthest start."""
    source, text = _text(given, game)
    rows = [(line, row.upper()) for line, row in rows_in(text, source)]
    _check_shape(source, rows, game.letters)
    steps = _steps_to_a_goal([row for _, row in rows], game.obstacles)
    obstacles = " or ".join(f"{game.letters[letter]}s" for letter in game.obstacles)
    walks = []
    for r, (_, row) in enumerate(rows):
        for start in re.finditer("S", row):
            if (r, start.start()) not in steps:
                raise RlkatasError(
                    f"{source}, {_place(rows, r)}: no goal can be reached from the start in column "
                    f"{start.end()}, because {obstacles} block every way."
                )
            walks.append(steps[r, start.start()])
    return [row for _, row in rows], max(walks)


def map_to_save(given: MapSource, rows: list[str], game: MapFormat) -> str:
    """A built-in map's name, or else the map itself, so that no file is needed to load it."""
    if isinstance(given, str) and given in game.built_in:
        return given
    return "/".join(rows) if len(rows) > 1 else f"[{rows[0]}]"


def _text(given: Any, game: MapFormat) -> tuple[str, str]:
    """What to call the map in a message, and its text."""
    if not isinstance(given, str | Path):
        items = given.tolist() if hasattr(given, "tolist") else given
        rows = (item.tolist() if hasattr(item, "tolist") else item for item in items)
        listed = (str(row) if isinstance(row, str) else row for row in rows)  # not numpy's str
        return "map", "[{}]".format(",\n".join(map(repr, listed)))
    if isinstance(given, str) and given in game.built_in:
        return given, game.built_in[given]
    # Unlike Path's methods, these take a text that is too long to be a file's name.
    if os.path.isfile(os.path.expanduser(given)):  # noqa: PTH111, PTH113
        return str(given), _read(given)
    if isinstance(given, str) and _looks_like_a_map(given, game):
        return "map", given
    names = ", ".join(game.built_in)
    raise RlkatasError(
        f"map must be {names}, rows of letters or a text file, and there is no file {given}."
    )


def _looks_like_a_map(text: str, game: MapFormat) -> bool:
    """A mistyped map should be told of its mistake, and a mistyped file name of the file."""
    cells = re.findall(r"[\w.#]", text.upper())
    has_rows = "[" in text or "\n" in text.strip()
    return has_rows or sum(cell in game.letters for cell in cells) > 0.7 * len(cells)


def _read(source: str | Path) -> str:
    path = Path(source).expanduser()
    if path.stat().st_size > 8 * MAX_CELLS:
        raise too_large(str(source))
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise RlkatasError(f"Cannot read {source} as UTF-8 text: {error}") from error


def _check_shape(source: str, rows: list[Row], letters: Mapping[str, str]) -> None:
    *others, final = (f"{letter} ({meaning})" for letter, meaning in letters.items())
    legend = f"{', '.join(others)} and {final}"
    if not rows:
        raise RlkatasError(f"{source} is empty. A map is rows of {legend}.")
    for r, (line, row) in enumerate(rows):
        if stray := re.search(f"[^{re.escape(''.join(letters))}]", row):
            is_first = line == rows[0][0] != rows[-1][0]
            hint = " If this line is a title or a header, delete it." if is_first else ""
            raise RlkatasError(
                f"{source}, {_place(rows, r)}: unknown letter {stray[0]!r}. Use {legend}.{hint}"
            )
    [(width, _)] = Counter(len(row) for _, row in rows).most_common(1)
    for r, (_, row) in enumerate(rows):
        if len(row) != width:
            raise RlkatasError(
                f"{source}, {_place(rows, r)}: this row has {len(row)} cells, but others have "
                f"{width}."
            )
    if width * len(rows) > MAX_CELLS:
        raise too_large(source)
    for letter, meaning in (("S", "start"), ("G", "goal")):
        if not any(letter in row for _, row in rows):
            first, last = rows[0][0], rows[-1][0]
            where = f", lines {first} to {last}" if last > first else ""
            raise RlkatasError(f"{source}{where}: there is no {meaning}. Mark one with {letter}.")


def _place(rows: list[Row], index: int) -> str:
    """Where a row is, counting from 1."""
    is_one_line = len(rows) > 1 and rows[0][0] == rows[-1][0]
    return f"row {index + 1} of {len(rows)}" if is_one_line else f"line {rows[index][0]}"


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
