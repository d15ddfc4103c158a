SOUTH, NORTH, EAST, WEST, PICKUP, DROP_OFF = range(6)
PLACES = [(0, 0), (0, 4), (4, 0), (4, 3)]  # the (row, column) of R, G, Y and B
ABOARD = 4
WALLS = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}  # the cells with a wall to their east

Situation = tuple[int, int, int, int]  # row, column, passenger, destination


def move(row: int, column: int, action: int) -> tuple[int, int]:
    """Where the taxi is after driving south, north, east or west."""
    if action in (SOUTH, NORTH):
        row += 1 if action == SOUTH else -1
    elif action == EAST and (row, column) not in WALLS:
        column += 1
    elif action == WEST and (row, column - 1) not in WALLS:
        column -= 1
    return min(max(row, 0), 4), min(max(column, 0), 4)


def step(situation: Situation, action: int) -> tuple[Situation, float, bool]:
    """The next situation, the reward, and whether the episode terminates."""
    row, column, passenger, destination = situation
    if action < PICKUP:
        return (*move(row, column, action), passenger, destination), -1, False
    if (row, column) in PLACES:
        place = PLACES.index((row, column))
        if action == PICKUP and passenger == place:
            return (row, column, ABOARD, destination), -1, False
        if action == DROP_OFF and passenger == ABOARD:
            arrived = place == destination
            return (row, column, place, destination), 20 if arrived else -1, arrived
    return situation, -10, False
