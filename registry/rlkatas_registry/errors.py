"""The kit's one error and one warning, and the wording that they share."""

import difflib
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_NOT_PLUGINS = {"rlkatas", "rlkatas_registry", "numpy", "scipy", *sys.stdlib_module_names}


class RlkatasError(ValueError):
    """Bad input or a broken plugin. The message names the cause and needs no traceback."""


class PluginCrashError(RlkatasError):
    """A plugin's own code raised an exception, which is this one's cause."""


class RlkatasWarning(UserWarning):
    """Something that the user should know, though the job goes on."""


def unknown(kind: str, name: str, known: Iterable[str]) -> RlkatasError:
    """The error for a name that does not exist, with the nearest ones that do."""
    choices = list(known)
    nearest = difflib.get_close_matches(name.lower(), choices, cutoff=0.55)
    guess = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    listing = f"Choose from: {', '.join(choices)}." if choices else "There are none."
    return RlkatasError(f"Unknown {kind}: {name!r}.{guess} {listing}")


def explain(error: BaseException) -> str:
    """An exception in one line, with the last line of plugin code that it passed through."""
    if isinstance(error, RlkatasError):
        return str(error)
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_PLUGINS:
            place = f" ({Path(frame.f_code.co_filename).name}, line {line})"
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def blame(culprit: str) -> Iterator[None]:
    """Turn a crash in a plugin's code into an error that names the plugin."""
    try:
        yield
    except RlkatasError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginCrashError(f"{culprit} raised {explain(error)}") from error
