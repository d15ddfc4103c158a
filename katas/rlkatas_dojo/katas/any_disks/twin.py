from collections.abc import Hashable

Towers = tuple[tuple[int, ...], ...]  # the disks on each of the three pegs, bottom first
Move = tuple[int, int]  # source peg, target peg


def view(towers: Towers, last_move: Move | None) -> Hashable:
    """All that a policy needs to know here, and no more."""
    left, middle, right = (min(tower, default=99) for tower in towers)
    home = [left, middle, right].index(1)
    if last_move and last_move[1] == home:
        return f"{home} rests: {left < middle} {middle < right} {left < right}"
    return f"{home} moves: {max(sum(towers, ())) % 2}"
