from functools import partial
from itertools import product

import rlkatas
from rlkatas import Outcome
from rlkatas_dojo import Code, Pitfall, expect, items, task, whole
from rlkatas_dojo.katas.rules import first_difference, with_rules
from rlkatas_dojo.katas.taxi_rules.lab import your_outcome
from rlkatas_envs.taxi import Taxi
from rlkatas_envs.taxi_map import ABOARD, DROP_OFF, EAST, MOVES, PICKUP, PLACES, WEST

UPSIDE_DOWN = Pitfall(
    "north-and-south-swapped",
    "North and south are swapped. Row 0 is at the top, so south adds 1 to the row.",
    "action == SOUTH",
    "action == NORTH",
)
OFF_THE_MAP = Pitfall(
    "drives-off-the-map",
    "The taxi leaves the town. At the edge it stays where it is.",
    "min(max(row, 0), 4), min(max(column, 0), 4)",
    "row, column",
)
THROUGH_WALLS = Pitfall(
    "drives-through-walls",
    "The taxi drives through the walls. It should stay where it is.",
    "not in WALLS",
    "not in ()",
)
ONE_WAY_WALLS = Pitfall(
    "walls-from-one-side",
    "Your walls work going east but not going west. The wall to a cell's west is listed under the "
    "cell beyond it, (row, column - 1).",
    "(row, column - 1) not in",
    "(row, column) not in",
)
EMPTY_PICKUP = Pitfall(
    "picks-up-from-anywhere",
    "The pickup works although the passenger is not waiting here. That is a penalty.",
    " and passenger == place",
    "",
)
EARLY_DROP = Pitfall(
    "early-drop-off-penalised",
    "A drop-off at one of the other three places is legal: it costs 1, and the passenger waits "
    "there.",
    "and passenger == ABOARD",
    "and passenger == ABOARD and place == destination",
)
NINETEEN = Pitfall(
    "delivery-pays-19",
    "You take the step's cost off the fare. A delivery pays 20 instead of the -1.",
    "20 if",
    "19 if",
)
NEVER_ENDS = Pitfall(
    "delivery-does-not-terminate",
    "The delivery does not end the episode, so a taxi could collect the same fare for ever.",
    "-1, arrived",
    "-1, False",
)
STAYS_ABOARD = Pitfall(
    "passenger-stays-aboard",
    "The passenger is still in the taxi after the drop-off. Set `passenger` to this place.",
    "(row, column, place, destination)",
    "situation",
)
EMPTY_DROP = Pitfall(
    "drops-off-nobody",
    "Nobody is aboard, so this drop-off is a penalty and changes nothing.",
    " and passenger == ABOARD",
    "",
)
WALLS_ALL_ROUND = Pitfall(
    "walls-block-north-or-south",
    "A wall stops the taxi going north or south. Walls stand only between columns, so they matter "
    "only to east and west.",
    "if action in (SOUTH, NORTH):",
    "if action in (SOUTH, NORTH) and (row, column) not in WALLS:",
)
FREE_PICKUP = Pitfall(
    "pickup-does-not-cost-1",
    "The pickup itself is right, but its reward is not. A legal pickup costs 1, as a move does.",
    "ABOARD, destination), -1",
    "ABOARD, destination), 0",
)
EARLY_END = Pitfall(
    "any-drop-off-terminates",
    "A drop-off at another place ends your episode. Only a delivery to the destination does.",
    "-1, arrived",
    "-1, True",
)
EDGE_AT_5 = Pitfall(
    "edge-one-too-far",
    "The taxi goes one cell too far south and east. There are 5 rows and 5 columns, so the last "
    "of each is number 4.",
    ", 0), 4)",
    ", 0), 5)",
)
OPEN_WESTWARD = Pitfall(
    "no-walls-going-west",
    "The walls stop the taxi going east, but never going west. Going west, look up the cell that "
    "it is going to.",
    " and (row, column - 1) not in WALLS",
    "",
)

TAXI = Taxi()
BESIDE_A_WALL = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}


def check(code: Code) -> None:
    with task(1):
        for action, row, column in product(range(PICKUP), (2, 0, 1, 3, 4), range(5)):
            state, (down, right) = TAXI.encode(row, column, 0, 1), MOVES[action]
            cell = items(code.move(row, column, action), code.last_call, 2)
            found = tuple(whole(part, f"Each part of {code.last_call}") for part in cell)
            onward = (row + down, column + right)
            suspects: dict[Pitfall, object] = {}
            if not all(0 <= part < 5 for part in onward):
                suspects = {OFF_THE_MAP: onward, EDGE_AT_5: onward}
            elif down and row == 2:
                suspects[UPSIDE_DOWN] = (row - down, column)
            elif down and {(row, column), onward} & BESIDE_A_WALL:
                suspects[WALLS_ALL_ROUND] = (row, column)
            elif action == EAST:
                suspects[THROUGH_WALLS] = onward
            elif action == WEST and row != 2 and found in (onward, (row, column)):
                suspects = {ONE_WAY_WALLS: found, OPEN_WESTWARD: onward, THROUGH_WALLS: onward}
            situation = f"{TAXI.render(state)}\n\n{code.last_call}, which is {TAXI.actions[action]}"
            expect(situation, found, TAXI.decode(TAXI.drive(state, action))[:2], "", suspects)
    with task(2):
        if wrong := first_difference(TAXI, partial(your_outcome, code)):
            your_outcome(code, wrong.state, wrong.action)  # so that the failing call is the last
            _explain(wrong.state, wrong.action, wrong.expected[0], wrong.found[0])


def _explain(state: int, action: int, expected: Outcome, found: Outcome) -> None:
    before = row, column, _, destination = TAXI.decode(state)
    right, yours = (
        (TAXI.decode(after), paid, ended) for _, after, paid, ended in (expected, found)
    )
    suspects: dict[Pitfall, object] = {}
    if action == PICKUP and expected.reward == -10:
        suspects[EMPTY_PICKUP] = ((row, column, ABOARD, destination), -1, False)
    if action == PICKUP and expected.reward == -1:
        suspects[FREE_PICKUP] = (right[0], yours[1], False)
    if (
        action == DROP_OFF
        and before[2] != ABOARD
        and (row, column) in PLACES
        and yours[1] in (-1, 20)
    ):
        suspects[EMPTY_DROP] = yours
    if action == DROP_OFF and expected.reward != -10:
        suspects[STAYS_ABOARD] = (before, *right[1:])
        if expected.terminated:
            suspects |= {NINETEEN: (right[0], 19, True), NEVER_ENDS: (right[0], 20, False)}
        else:
            suspects |= {EARLY_DROP: (before, -10, False), EARLY_END: (right[0], -1, True)}
    situation = f"{TAXI.render(state)}\n\nstep({before}, {action}), which is {TAXI.actions[action]}"
    expect(situation, yours, right, "", suspects)


def pay_off(code: Code) -> rlkatas.Training:
    return rlkatas.train(
        with_rules(rlkatas.build_table(TAXI), partial(your_outcome, code)), "q-learning"
    )
