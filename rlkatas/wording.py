"""Numbers as people like to read them."""

import math


def number(value: float | None) -> str:
    """Up to six decimals, with no trailing zeros."""
    if value is None or not math.isfinite(value):
        return "not finite"
    if 0 < abs(value) < 1e-4:
        return f"{value:.3g}"
    return f"{value + 0.0:,.6f}".rstrip("0").rstrip(".")


def count(amount: int, noun: str) -> str:
    """As in "1 step" and "2,000 steps"."""
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"
