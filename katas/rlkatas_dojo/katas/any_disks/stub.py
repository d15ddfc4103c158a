from collections.abc import Hashable

Towers = tuple[tuple[int, ...], ...]  # the disks on each of the three pegs, bottom first
Move = tuple[int, int]  # source peg, target peg


def view(towers: Towers, last_move: Move | None) -> Hashable:
    """All that a policy needs to know here, and no more."""
    raise NotImplementedError
