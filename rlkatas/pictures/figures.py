"""Make and save figures without pyplot, so that no window opens and no global state changes."""

import io
import textwrap
from collections.abc import Iterable

from matplotlib.figure import Figure
from matplotlib.text import Text

from rlkatas.base.files import PathLike, destination, replacing
from rlkatas.base.options import PICTURE_SUFFIXES


class Picture(Figure):
    """A figure that a notebook can show."""

    def __init__(self, title: str, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        self.set_title(title)

    def set_title(self, title: str) -> None:
        """Wrap it here, since matplotlib's own wrapping always reads `$...$` as a formula."""
        room = int(10 * self.get_figwidth())
        lines = [textwrap.fill(line, room, break_on_hyphens=False) for line in title.split("\n")]
        self.suptitle("\n".join(lines), parse_math=False)

    def keep_text_plain(self) -> None:
        """Names come from plugins and users, so `$...$` in what has been drawn is no formula."""
        for text in self.findobj(Text):
            text.set_parse_math(False)

    def keep_names_plain(self, names: Iterable[object]) -> None:
        """The same for a plugin's own drawing, in which other text may be meant as a formula."""
        at_risk = [name for name in map(str, names) if "$" in name]
        for text in self.findobj(Text):
            if any(name in text.get_text() for name in at_risk):
                text.set_parse_math(False)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def finish(figure: Figure, path: PathLike | None) -> Figure:
    """Write the figure to a file, if one is named."""
    if path is not None:
        with replacing(destination(path, PICTURE_SUFFIXES)) as draft:
            figure.savefig(draft, dpi=110)
    return figure
