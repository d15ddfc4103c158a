"""Make and save figures without pyplot, so that no window opens and no global state changes."""

import io

from matplotlib.figure import Figure

from rlkatas.base.files import PathLike, destination, replacing
from rlkatas.base.options import PICTURE_SUFFIXES


class Picture(Figure):
    """A figure that a notebook can show."""

    def __init__(self, title: str, width: float, height: float) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        self.suptitle(title, parse_math=False, wrap=True)

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def finish(figure: Figure, path: PathLike | None) -> Figure:
    """Write the figure to a file, if one is named."""
    if path is not None:
        with replacing(destination(path, PICTURE_SUFFIXES)) as draft:
            figure.savefig(draft, dpi=110)
    return figure
