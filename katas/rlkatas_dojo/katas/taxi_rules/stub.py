SOUTH, NORTH, EAST, WEST, PICKUP, DROP_OFF = range(6)
PLACES = [(0, 0), (0, 4), (4, 0), (4, 3)]  # the (row, column) of R, G, Y and B
ABOARD = 4
WALLS = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}  # the cells with a wall to their east

Situation = tuple[int, int, int, int]  # row, column, passenger, destination


def move(row: int, column: int, action: int) -> tuple[int, int]:
    """Where the taxi is after driving south, north, east or west."""
    raise NotImplementedError


def step(situation: Situation, action: int) -> tuple[Situation, float, bool]:
    """The next situation, the reward, and whether the episode terminates."""
    raise NotImplementedError
