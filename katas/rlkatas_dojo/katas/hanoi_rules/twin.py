from itertools import permutations


def top_disk(pegs: tuple[int, ...], peg: int) -> int | None:
    return pegs.index(peg) if peg in pegs else None


def step(pegs: tuple[int, ...], action: int) -> tuple[list[int], float, bool]:
    source, target = list(permutations(range(3), 2))[action]
    after = list(pegs)
    involved = [disk for disk, peg in enumerate(pegs) if peg in (source, target)]
    if involved:
        after[involved[0]] = target
    if sum(after) == 2 * len(after):
        return after, 100.0, True
    return after, -1.0, False
