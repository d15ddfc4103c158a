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
    after = list(situation)
    place = "RGYB".find(TOWN[after[0]][2 * after[1]])
    match action, after[2]:
        case ((0 | 1 | 2 | 3), _):
            after[:2] = move(after[0], after[1], action)
        case 4, passenger if passenger == place:
            after[2] = 4
        case 5, 4 if place >= 0:
            after[2] = place
        case _:
            return after, -10.0, 0
    return (after, 20.0, 1) if after[2] == after[3] else (after, -1.0, 0)
