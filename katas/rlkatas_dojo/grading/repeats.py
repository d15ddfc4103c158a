"""One slip is often made in several places, as `/` for `//` is. These edits mend them together."""

from collections import defaultdict
from collections.abc import Callable

from rlkatas_dojo.grading.edits import Edit

MOST_PLACES = 6


def groups(edits: list[Edit]) -> list[list[Edit]]:
    """The edits that put the same text for the same operator, number or function."""
    alike = defaultdict(list)
    for edit in edits:
        old = edit.original[edit.start : edit.end]
        if edit.is_token:
            alike[old, edit.new].append(edit)
    return [group for group in alike.values() if 1 < len(group) <= MOST_PLACES]


def applied(group: list[Edit]) -> str:
    text = group[0].original
    for edit in sorted(group, key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.new.encode() + text[edit.end :]
    return text.decode()


def needed(group: list[Edit], passes: Callable[[str], bool]) -> list[Edit]:
    """Without the edits that make no difference, whose lines are innocent."""
    for edit in group:
        rest = [other for other in group if other is not edit]
        if rest and passes(applied(rest)):
            group = rest
    return group
