"""Numbers, settings and lists as people like to read them."""

import math
from collections.abc import Mapping, Sequence


def number(value: float | None) -> str:
    """Up to six decimals, with no trailing zeros."""
    if value is None or not math.isfinite(value):
        return "not finite"
    if 0 < abs(value) < 1e-4:
        return f"{value:.3g}"
    return f"{value + 0.0:,.6f}".rstrip("0").rstrip(".")


def settings(params: Mapping[str, object]) -> str:
    """As in "alpha=0.1, ties=first"."""
    return ", ".join(f"{key}={_setting(value)}" for key, value in params.items())


def titled(name: str, params: Mapping[str, object]) -> str:
    """As in "hanoi (disks=4)"."""
    return f"{name} ({settings(params)})" if params else name


def _setting(value: object) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(getattr(value, "__name__", value))


def columns(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells, lined up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def count(amount: int, noun: str) -> str:
    """As in "1 step" and "2,000 steps"."""
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"
