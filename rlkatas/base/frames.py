"""Rows of figures as a pandas data frame, or as an HTML table."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from rlkatas_registry import RlkatasError


def frame(data: Any, columns: Sequence[str] | None = None) -> Any:
    try:
        import pandas
    except ImportError as error:
        raise RlkatasError(
            "to_frame() needs pandas. Install it with `pip install pandas`."
        ) from error
    return pandas.DataFrame(data, columns=columns)


def html_table(rows: Sequence[Mapping[str, object]], caption: str = "") -> str:
    def line(tag: str, cells: Any) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    if not rows:
        return ""
    body = "".join(line("td", row.values()) for row in rows)
    # The classes keep a notebook from reading $...$ in a name as mathematics.
    head = f"<caption>{escape(caption)}</caption>" * bool(caption)
    head += f"<thead>{line('th', rows[0])}</thead>"
    return f'<table class="tex2jax_ignore mathjax_ignore">{head}<tbody>{body}</tbody></table>'
