"""A map of letters, drawn as text."""

from collections.abc import Sequence

HEIGHT, WIDTH = 16, 24  # the most cells that fit in a terminal


def map_text(rows: Sequence[str], row: int, column: int) -> str:
    """The map around the walker, who is in brackets."""
    top = max(0, min(row - HEIGHT // 2, len(rows) - HEIGHT))
    left = max(0, min(column - WIDTH // 2, len(rows[0]) - WIDTH))
    return "\n".join(
        "".join(
            f"[{letter}]" if (r, c) == (row, column) else f" {letter} "
            for c, letter in enumerate(letters[left : left + WIDTH], start=left)
        ).rstrip()
        for r, letters in enumerate(rows[top : top + HEIGHT], start=top)
    )
