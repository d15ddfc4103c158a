TOWN = ["R: | : :G", " : | : : ", " : : : : ", " | : | : ", "Y| : |B: "]


def move(row: int, column: int, action: int) -> list[int]:
    street = f"|{TOWN[row]}|"
    right, left = street[2 * column + 2] == ":", street[2 * column] == ":"
    return [
        [row + (row < 4), column],
        [row - (row > 0), column],
        [row, column + right],
        [row, column - left],
    ][action]


def step(situation: tuple[int, ...], action: int) -> tuple[list[int], float, int]:
    next_state = list(situation)
    place = "RGYB".find(TOWN[next_state[0]][2 * next_state[1]])
    match action, next_state[2]:
        case ((0 | 1 | 2 | 3), _):
            next_state[:2] = move(next_state[0], next_state[1], action)
        case 4, passenger if passenger == place:
            next_state[2] = 4
        case 5, 4 if place >= 0:
            next_state[2] = place
        case _:
            return next_state, -10.0, 0
    return (next_state, 20.0, 1) if next_state[2] == next_state[3] else (next_state, -1.0, 0)
