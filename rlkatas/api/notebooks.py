"""Results as notebooks show them."""

from collections.abc import Iterable, Mapping
from html import escape

from rlkatas.base.frames import html_table
from rlkatas.base.wording import number


def html_report(lines: Iterable[str], figures: Mapping[str, object], more: str = "") -> str:
    """Some sentences, then the figures as a table."""
    cells = {
        name: number(x) if isinstance(x, float) else x
        for name, x in figures.items()
        if x is not None
    }
    sentences = "".join(f'<p class="mathjax_ignore">{escape(line)}</p>' for line in lines)
    return sentences + more + html_table([cells] if cells else [])
