MOVES = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]  # (source, target) for each action

Pegs = tuple[int, ...]  # the peg of each disk, smallest disk first


def top_disk(pegs: Pegs, peg: int) -> int | None:
    """The number of the disk on top of this peg, or None if it is empty."""
    raise NotImplementedError


def step(pegs: Pegs, action: int) -> tuple[Pegs, float, bool]:
    """The next pegs, the reward, and whether the episode terminates."""
    raise NotImplementedError
