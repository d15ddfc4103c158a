"""Taxi's streets and actions."""

SIZE = 5
PLACES, LETTERS = ((0, 0), (0, 4), (4, 0), (4, 3)), "RGYB"
ABOARD = 4  # the passenger's "place" while in the taxi
WALLS = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}  # the cells with a wall to their east
GYM_MAP = (  # the same streets, as Gymnasium's `desc` has them
    "+---------+",
    "|R: | : :G|",
    "| : | : : |",
    "| : : : : |",
    "| | : | : |",
    "|Y| : |B: |",
    "+---------+",
)

ACTIONS = ("south", "north", "east", "west", "pickup", "drop-off")
SOUTH, NORTH, EAST, WEST, PICKUP, DROP_OFF = range(6)
MOVES = ((1, 0), (-1, 0), (0, 1), (0, -1))
