"""What a command is given, and what it returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rlkatas_registry import Registry

DONE, CHECK_FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


@dataclass(frozen=True)
class Session:
    """A command finds this in `context.obj`."""

    plugins: Registry
    as_json: bool


@dataclass(frozen=True)
class Reply:
    """`text` is printed, or with `--json` what `data` returns. `status` is the exit status.

    Text that is an iterator is taken for lines, and written as they come.
    """

    text: object
    data: Callable[[], Mapping[str, Any]] = dict
    status: int = DONE


class Sections(tuple[object, ...]):
    """Several results, printed with a blank line between them."""

    def __str__(self) -> str:
        return "\n\n".join(map(str, self))
