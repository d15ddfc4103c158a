from collections.abc import Hashable, Iterator

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, show, task
from rlkatas_dojo.katas.any_disks.lab import FITTED_ON, shortest, your_view
from rlkatas_envs.hanoi import MOVES, Hanoi

ANSWER = "return order, smallest_just_moved, parity"

NO_MEMORY = Pitfall(
    "view-misses-whose-turn-it-is",
    "In one of these the smallest disk has just moved, and in the other it is its turn. Your view "
    "cannot tell which. The top disk on the peg where `last_move` ended can.",
    ANSWER,
    "return order, parity",
)
NO_PARITY = Pitfall(
    "view-misses-the-parity",
    "One tower has an even number of disks and the other an odd one, and the smallest disk goes "
    "round them in opposite directions. Your view cannot tell which.",
    ANSWER,
    "return order, smallest_just_moved",
)
NO_ORDER = Pitfall(
    "view-misses-the-top-disks",
    "The right move depends on where the smallest disk is and which of the other tops is smaller. "
    "Your view loses some of that.",
    ANSWER,
    "return order[0], smallest_just_moved, parity",
)
TOO_SHARP = Pitfall(
    "view-grows-with-the-tower",
    "Your view holds something that grows with the tower, such as sizes, heights or the number of "
    "disks. Keep comparisons, and whether a number is even, in place of the numbers.",
    ANSWER,
    "return tuple(tops), smallest_just_moved, parity",
)
NEEDLESS_DETAIL = Pitfall(
    "view-has-needless-detail",
    "Your view tells apart situations that need the same move, and small towers do not show them "
    "all. Take its parts away one at a time, or make them coarser, and keep what the move needs.",
    ANSWER,
    "return order, smallest_just_moved, parity, tuple(map(bool, towers))",
)
UNHASHABLE = Pitfall(
    "view-cannot-be-a-key",
    "A dict's key must not be able to change, so it cannot hold a list, a set, a dict or an "
    "array. Turn each into a tuple.",
    ANSWER,
    "return list(order), smallest_just_moved, parity",
)

TESTED_ON = (7, 8, 15, 16)


class Game:
    """Hanoi from the rules, with no table."""

    def __init__(self, disks: int) -> None:
        self.hanoi, self.state = Hanoi(disks), 0
        self.towers = [tuple(range(disks, 0, -1)), (), ()]
        self.last_move: tuple[int, int] | None = None

    def view(self, code: Code) -> Hashable:
        seen: Hashable = code.view(tuple(self.towers), self.last_move)
        if seen is None:
            raise Wrong(f"{code.last_call} is None. Is a `return` missing?")
        try:
            hash(seen)
        except TypeError:
            raise Wrong(f"The view {show(seen)} cannot be a dict's key.", UNHASHABLE) from None
        return seen

    def move(self, action: int) -> None:
        self.state = self.hanoi.move(self.state, action)
        source, target = self.last_move = MOVES[action]
        self.towers[target] += self.towers[source][-1:]
        self.towers[source] = self.towers[source][:-1]

    def __str__(self) -> str:
        drawing = self.hanoi.render(self.state) + "\n" if self.hanoi.disks <= 8 else ""
        return f"{drawing}view({tuple(self.towers)}, {self.last_move})"


def check(code: Code) -> str:
    policy: dict[Hashable, int] = {}
    with task(1):
        if wrong := next(_clashes(code, policy), None):
            raise wrong
    with task(2):
        if wrong := next(_slips(code, policy), None):
            raise wrong
    return (
        f"A table of {len(policy)} rows, fitted on 2 to 6 disks, solved 15 disks in {2**15 - 1:,} "
        f"moves and 16 in {2**16 - 1:,}, which is the fewest possible."
    )


def _changes(code: Code) -> Iterator[Wrong]:
    """Views that come out differently when they are asked for again."""
    game, asked = Game(4), []
    for action in shortest(4):
        asked.append((tuple(game.towers), game.last_move, game.view(code)))
        game.move(action)
    for towers, last_move, seen in reversed(asked):
        for _ in range(2):
            if (again := code.view(towers, last_move)) != seen:
                yield Wrong(
                    f"{code.last_call} gave {show(seen)}, and later {show(again)}. A view must "
                    "depend on its arguments alone."
                )


def _slips(code: Code, policy: dict[Hashable, int]) -> Iterator[Wrong]:
    """Where the policy fails on large towers."""
    for disks in TESTED_ON:
        game = Game(disks)
        for turn, right in enumerate(shortest(disks), start=1):
            seen, where = game.view(code), f"At move {turn:,} of {disks} disks"
            if seen not in policy:
                yield Wrong(
                    f"{game}\n\n{where} the view is {show(seen)}, which 2 to 6 disks never showed.",
                    TOO_SHARP if _keeps_growing(code) else NEEDLESS_DETAIL,
                )
            elif policy[seen] != right:
                yield Wrong(
                    f"{game}\n\n{where} the view is {show(seen)}. Small towers taught the move "
                    f"{MOVES[policy[seen]]} for it, but here the shortest solution needs "
                    f"{MOVES[right]}."
                )
            game.move(right)


def _keeps_growing(code: Code) -> bool:
    """Whether large towers still bring new views. Mere detail has all been seen by then."""
    return bool(_views(code, 11).difference(*(_views(code, disks) for disks in range(7, 11))))


def _views(code: Code, disks: int) -> set[Hashable]:
    game, views = Game(disks), set()
    for action in shortest(disks):
        views.add(game.view(code))
        game.move(action)
    return views


def _clashes(code: Code, policy: dict[Hashable, int]) -> Iterator[Wrong]:
    """Note the solver's move for each view in `policy`. One view with two moves is proof enough."""
    first: dict[Hashable, tuple[int, int, int, str]] = {}
    for disks in FITTED_ON:
        game, best = Game(disks), rlkatas.solve(Hanoi(disks)).policy
        for turn in range(2**disks - 1):
            seen, action = game.view(code), int(best[game.state])
            shown = f"{game} needs the move {MOVES[action]}"
            earlier, its_disks, its_turn, its_shown = first.setdefault(
                seen, (action, disks, turn, shown)
            )
            if earlier != action:
                is_parity = (
                    turn % 2 == 0
                    and (disks - its_disks) % 2
                    and MOVES[earlier][0] == MOVES[action][0]
                )
                pitfall = (
                    NO_MEMORY if (turn - its_turn) % 2 else NO_PARITY if is_parity else NO_ORDER
                )
                yield Wrong(f"{its_shown}\n\n{shown}\n\nBoth have the view {show(seen)}.", pitfall)
            game.move(action)
    policy.update({seen: noted[0] for seen, noted in first.items()})
    yield from _changes(code)


def pay_off(code: Code) -> rlkatas.Training:
    if wrong := next(_clashes(code, {}), None):
        raise wrong
    return rlkatas.train("hanoi", your_view(code), {"disks": 7}, episodes=30)
