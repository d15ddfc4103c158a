from collections.abc import Hashable

Towers = tuple[tuple[int, ...], ...]  # the disks on each of the three pegs, bottom first
Move = tuple[int, int]  # source peg, target peg


def view(towers: Towers, last_move: Move | None) -> Hashable:
    """All that a policy needs to know here, and no more."""
    tops = [tower[-1] if tower else float("inf") for tower in towers]
    order = tuple(sorted(range(3), key=tops.__getitem__))
    smallest_just_moved = last_move is not None and tops[last_move[1]] == 1
    parity = sum(map(len, towers)) % 2
    return order, smallest_just_moved, parity
