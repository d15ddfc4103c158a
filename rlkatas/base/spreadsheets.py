"""Read cells as pandas, numpy and spreadsheets write them, and make cells safe to write."""

import csv
import re
from pathlib import Path
from typing import Any, NamedTuple

from rlkatas.base.files import PathLike
from rlkatas_registry import RlkatasError

LARGEST_FILE = 500_000_000  # bytes


class Line(NamedTuple):
    """A row that is not blank. Its cells are stripped, and its decimal commas are points."""

    number: int
    cells: list[str]


def read_text(path: PathLike) -> str:
    try:
        if Path(path).stat().st_size > LARGEST_FILE:
            raise RlkatasError(f"{path} is too large: the limit is {LARGEST_FILE:,} bytes.")
        text = Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise RlkatasError(f"Cannot read {path} as UTF-8 text: {error}") from error
    if text.startswith("version https://git-lfs"):
        raise RlkatasError(
            f"{path} is a Git LFS pointer, and not the file itself. Run `git lfs pull`."
        )
    return text


def lines_in(whole: str, path: PathLike) -> list[Line]:
    """Cells are parted by semicolons, tabs, commas, bars or else spaces, as most lines have it."""
    texts = [text.replace("\u2212", "-") for text in whole.split("\n")]
    sample = [text for text in texts[:200] if text.strip()]
    usual = (d for d in ";\t|," if 2 * sum(d in text.strip(" ") for text in sample) > len(sample))
    delimiter = next(usual, None)
    try:
        rows = (
            list(csv.reader(texts, delimiter=delimiter, skipinitialspace=True))
            if delimiter
            else [text.split() for text in texts]
        )
    except csv.Error as error:
        raise RlkatasError(f"Cannot read {path} as rows of cells: {error}") from error
    lines = [
        Line(n, [_plain(cell, delimiter) for cell in row]) for n, row in enumerate(rows, start=1)
    ]
    lines = [line for line in lines if any(line.cells)]
    width = max(
        (max(i for i, cell in enumerate(line.cells) if cell) + 1 for line in lines), default=0
    )
    return [Line(line.number, line.cells[:width]) for line in lines]


def heading(cell: str) -> str:
    """As in "next_state", however it was typed."""
    return re.sub(r"[\s_-]+", "_", cell.lstrip("# ").lower())


def _plain(cell: str, delimiter: str | None) -> str:
    cell = cell.strip()
    has_decimal_comma = "," in cell and re.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?", cell)
    # Among cells that commas part, "1,234" may as well be a thousand, so it stays as it is.
    return cell.replace(",", ".") if has_decimal_comma and delimiter != "," else cell


def safe_cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a quote in front."""
    if value is None or isinstance(value, int | float):
        return value if value == value else None  # NaN is an empty cell too
    text = str(getattr(value, "__name__", value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
