from functools import partial
from itertools import product

import rlkatas
from rlkatas import Outcome
from rlkatas_dojo import Code, Pitfall, expect, task, whole
from rlkatas_dojo.katas.hanoi_rules.lab import your_outcome
from rlkatas_dojo.katas.rules import first_difference, with_rules
from rlkatas_envs.hanoi import MOVES, Hanoi

BOTTOM_DISK = Pitfall(
    "takes-the-bottom-disk",
    "That is the disk at the bottom. The top one is the smallest, which has the lowest number.",
    "min((disk",
    "max((disk",
)
ZERO_IS_FALSE = Pitfall(
    "disk-0-read-as-false",
    "Disk 0 is treated as no disk at all. `if disk:` is false for 0 too, so test with `is None`.",
    "disk is None",
    "not disk",
)
ONTO_SMALLER = Pitfall(
    "larger-onto-smaller",
    "You let a disk land on a smaller one. That move is illegal, and changes nothing.",
    "below is not None and below < disk",
    "False",
)
ANY_PEG = Pitfall(
    "finishes-on-any-peg",
    "You count a whole tower on any peg as the end. Only peg 2 is the goal.",
    "set(next_pegs) == {2}",
    "len(set(next_pegs)) == 1",
)
THREE_DISKS = Pitfall(
    "only-three-disks",
    "Your rules are right for three disks alone. Use len(pegs) wherever you have assumed three.",
    "set(next_pegs) == {2}",
    "next_pegs == (2, 2, 2)",
)
NINETY_NINE = Pitfall(
    "finish-pays-99",
    "You take the move's cost off the prize. The finishing move pays 100 instead of the -1.",
    "100 if",
    "99 if",
)
MISSED_FINISH = Pitfall(
    "finish-not-noticed",
    "The move is right, but you miss that it completes the tower. Test the pegs as they are after "
    "the move. A tuple never equals a list, even with the same items.",
    "set(next_pegs) == {2}",
    "set(pegs) == {2}",
)
ONTO_DISK_0 = Pitfall(
    "lands-on-disk-0",
    "A peg with disk 0 on top is treated as empty. `if disk:` is false for 0 as well as for None, "
    "so test with `is None`.",
    "below is not None and",
    "below and",
)
ONTO_LARGER = Pitfall(
    "comparison-reversed",
    "The sizes are compared the wrong way round. A lower number is a smaller disk, and a disk may "
    "land only on a higher number.",
    "below < disk",
    "below > disk",
)

SIZES = (3, 1, 2, 4, 5)


def check(code: Code) -> None:
    with task(1):
        for hanoi in map(Hanoi, SIZES):
            for state, peg in product(range(hanoi.n_states), range(3)):
                found = code.top_disk(hanoi.decode(state), peg)
                found = None if found is None else whole(found, code.last_call)
                tower: list[int | None] = [size - 1 for size in hanoi.towers(state)[peg]]
                tower = tower or [None]
                situation = f"{hanoi.render(state)}\n\n{code.last_call}"
                expect(situation, found, tower[-1], "", {BOTTOM_DISK: tower[0]})
    with task(2):
        for hanoi in map(Hanoi, SIZES):
            if wrong := first_difference(hanoi, partial(your_outcome, code, hanoi)):
                _explain(code, hanoi, wrong.state, wrong.action, wrong.expected[0], wrong.found[0])


def _explain(
    code: Code, hanoi: Hanoi, state: int, action: int, expected: Outcome, found: Outcome
) -> None:
    before, (source, target) = hanoi.decode(state), MOVES[action]
    right, yours = (
        (hanoi.decode(next_state), reward, terminated)
        for _, next_state, reward, terminated in (expected, found)
    )
    suspects: dict[Pitfall, object] = {THREE_DISKS: yours} if hanoi.disks != 3 else {}
    if source in before and expected.next_state == state:
        forced = list(before)
        forced[before.index(source)] = target
        suspects[ONTO_SMALLER if _moves(code, (2, 1, 0), 0) else ONTO_DISK_0] = (forced, -1, False)
    if before[0] == source and not _moves(code, (0, 0, 0), 0):
        suspects[ZERO_IS_FALSE] = (before, -1, False)
    if not _moves(code, (2, 1, 0), 2) and _moves(code, (2, 1, 0), 0):
        suspects = {ONTO_LARGER: yours}
    if len(set(right[0])) == 1:
        suspects |= {ANY_PEG: (right[0], 100, True), NINETY_NINE: (right[0], 99, True)}
    if expected.terminated and hanoi.disks == 3:
        suspects[MISSED_FINISH] = (right[0], -1, False)
    code.step(before, action)  # so that the failing call is the last one
    call = f"step({before}, {action}), from peg {source} to peg {target}"
    expect(f"{hanoi.render(state)}\n\n{call}", yours, right, "", suspects)


def _moves(code: Code, pegs: tuple[int, ...], action: int) -> bool:
    """Whether the learner's rules allow this move. It tells mistakes apart that look alike."""
    return tuple(code.step(pegs, action)[0]) != pegs


def pay_off(code: Code) -> rlkatas.Training:
    hanoi = Hanoi(4)
    yours = with_rules(rlkatas.build_table(hanoi), partial(your_outcome, code, hanoi))
    return rlkatas.train(yours, "q-learning")
