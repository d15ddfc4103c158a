MOVES = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]  # (source, target) for each action

Pegs = tuple[int, ...]  # the peg of each disk, smallest disk first


def top_disk(pegs: Pegs, peg: int) -> int | None:
    """The number of the disk on top of this peg, or None if it is empty."""
    return min((disk for disk, place in enumerate(pegs) if place == peg), default=None)


def step(pegs: Pegs, action: int) -> tuple[Pegs, float, bool]:
    """The next pegs, the reward, and whether the episode terminates."""
    source, target = MOVES[action]
    disk, below = top_disk(pegs, source), top_disk(pegs, target)
    if disk is None or (below is not None and below < disk):
        return pegs, -1, False
    next_pegs = (*pegs[:disk], target, *pegs[disk + 1 :])
    done = set(next_pegs) == {2}
    return next_pegs, 100 if done else -1, done
