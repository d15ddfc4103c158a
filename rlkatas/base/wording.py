"""Numbers, settings and lists as people like to read them."""

import math
import zlib
from collections.abc import Mapping, Sequence

LONGEST_SETTING = 200


def number(value: float | None, decimals: int = 6) -> str:
    """Up to this many decimals, or as many digits of a number that is very small or large."""
    if value is None or not math.isfinite(value):
        return "not finite"
    if value and not 0.1 <= abs(value) < 1e15:
        return f"{value:.{max(decimals, 1)}g}"
    text = f"{value + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float) -> str:
    """As in "0.42%" and "97%"."""
    rounded = significant(100 * share, 2)
    return f"{number(math.floor(1000 * share) / 10 if rounded == 100 else rounded)}%"


def significant(value: float, digits: int) -> float:
    """The value rounded to this many significant digits."""
    return float(f"{value:.{digits}g}") + 0.0


def settings(params: Mapping[str, object]) -> str:
    """As in "alpha=0.1, ties=first"."""
    return ", ".join(f"{key}={_setting(value)}" for key, value in params.items())


def titled(name: str, params: Mapping[str, object]) -> str:
    """As in "hanoi (disks=4)"."""
    return f"{name} ({settings(params)})" if params else name


def _setting(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    text = f"{value:.10g}" if isinstance(value, float) else str(getattr(value, "__name__", value))
    if len(text) > LONGEST_SETTING:  # such as a whole map. The checksum tells two of them apart.
        return f"{text[:20]}...{zlib.crc32(text.encode(errors='replace')):08x}"
    return text


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells, lined up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def count(amount: int, noun: str) -> str:
    """As in "1 step" and "2,000 steps"."""
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"
