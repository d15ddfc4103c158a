"""Find a map's rows in text, however it was typed. Only patterns are matched: nothing is run."""

import math
import re

from rlkatas import RlkatasError

MAX_CELLS = 1_000_000

Row = tuple[int, str]  # its line in the text, and its letters

CELLS = re.compile(r"[^\s,;|]+")
QUOTED_OR_COMMENT = re.compile(r"""b?(["'])(.*?)\1|#.*""")
PYTHON_AROUND = re.compile(r"\A\s*\w+ *=|(?:\w+\.)?(?:as)?array(?=\()|, *dtype=[^)\n]*")
INNERMOST_LIST = re.compile(r"[\[(]([^\[\]()]*)[\])]")


def rows_in(text: str, source: str) -> list[Row]:
    """The rows of a map that has a row to a line, is on one line, or is a Python list."""
    text = text.replace("\\n", "\n")
    if INNERMOST_LIST.search(text):
        text = PYTHON_AROUND.sub(lambda found: "\n" * found[0].count("\n"), text)
    if re.search(r"""(["']).+\1""", text):  # among quoted cells, a bare # is a comment, not a wall
        text = QUOTED_OR_COMMENT.sub(lambda found: _unquoted(found[2] or ""), text)
    if INNERMOST_LIST.search(text):
        return _from_lists(text, source)
    lines = [(n, line) for n, line in _numbered(text) if CELLS.search(line)]
    if len(lines) == 1:
        return _from_one_line(*lines[0], source)
    return [_row(n, line, source) for n, line in lines]


def too_large(source: str) -> RlkatasError:
    return RlkatasError(f"{source} is too large: a map has at most {MAX_CELLS:,} cells.")


def _numbered(text: str, first: int = 1) -> list[Row]:
    return list(enumerate(text.split("\n"), start=first))


def _unquoted(string: str) -> str:
    """The string "S F F" is one row, and must not be taken for three items of a list."""
    pieces = CELLS.findall(string)
    return "".join(pieces) if all(len(piece) == 1 for piece in pieces) else string


def _from_lists(text: str, source: str) -> list[Row]:
    lists, line, outside = [], 1, []
    for index, part in enumerate(INNERMOST_LIST.split(text)):
        if index % 2:
            lists.append((line, part))
        else:
            outside += _numbered(part, line)
        line += part.count("\n")
    for line, rest in outside:
        if stray := re.search(r"[^\s,;\[\]()].*", rest):
            raise RlkatasError(
                f"{source}, line {line}: {stray[0]!r:.40} is outside the map's list. If it is a "
                "title or code, delete it."
            )
    if len(lists) > 1:
        return [_row(line, items, source) for line, items in lists]
    [(first, items)] = lists
    rows = [(n, row) for n, line in _numbered(items, first) for row in CELLS.findall(line)]
    are_cells = len(rows) > 1 and all(len(row) == 1 for _, row in rows)
    return _from_one_line(first, items, source) if are_cells else rows


def _from_one_line(line: int, text: str, source: str) -> list[Row]:
    if "/" in text:
        return [_row(line, part, source) for part in text.split("/") if CELLS.search(part)]
    pieces = CELLS.findall(text)
    if len(pieces) > 1 and any(len(piece) > 1 for piece in pieces):  # SFF FHF FFG
        return [(line, piece) for piece in pieces]
    gaps = [gap.strip() for gap in CELLS.split(text)[1:-1]]
    if len(set(gaps)) > 1:  # S,F;F,G, where the first gap is the kind between cells
        ends = ["" if gap == gaps[0] else "\n" for gap in gaps]
        rows = "".join(map(str.__add__, pieces, [*ends, ""]))
        return [(line, row) for row in rows.split()]
    _refuse_if_it_could_fold(line, cells := "".join(pieces), source)
    return [(line, cells)]


def _refuse_if_it_could_fold(line: int, cells: str, source: str) -> None:
    """Sixteen cells in a run may be a corridor, or a 4x4 map that has lost its line breaks."""
    size = len(cells)
    if size > MAX_CELLS:
        raise too_large(source)
    if (width := math.isqrt(size)) > 2 and width**2 == size:
        folded = "/".join(cells[start : start + width] for start in range(0, size, width))
        if size > 100:
            folded, cells = "SFF/FHF/FFG", "SFFFHFFFG"
        raise RlkatasError(
            f"{source}, line {line}: {size} cells with no break between rows could be 1x{size} or "
            f"{width}x{width}. Mark the rows, as in {folded}, or write [{cells}] for one row."
        )


def _row(line: int, text: str, source: str) -> Row:
    pieces = CELLS.findall(text)
    if re.search(r"[,;]\s*[,;]", text.strip(",; \t\n")):
        raise RlkatasError(f"{source}, line {line}: a cell is empty. Give every cell a letter.")
    if sum(len(piece) > 1 for piece in pieces) > 1:
        raise RlkatasError(
            f"{source}, line {line}: {text.strip()!r:.40} is not one row of cells. Give each row "
            "a line of its own, and delete any title or header."
        )
    return line, "".join(pieces)
