"""Turn the arguments of a Gymnasium environment into the parameters of our twin of it."""

from collections.abc import Mapping
from typing import Any

from rlkatas import RlkatasError


def renamed(
    arguments: Mapping[str, Any], names: Mapping[str, str], fixed: Mapping[str, Any]
) -> dict[str, Any]:
    """`names` gives our name for each of theirs. `fixed` has those of which we have one value."""
    params = {names.get(key, key): value for key, value in arguments.items() if key not in fixed}
    for theirs, ours in names.items():
        if theirs in arguments and ours in arguments:
            params[ours] = arguments[ours]  # theirs may be only the default that an id brings
    for key, only in fixed.items():
        if arguments.get(key, only) != only:
            raise RlkatasError(
                f"Our version has only {key}={only!r}. For another value, use gymnasium.make."
            )
    return params
