import numpy as np

SHAPE = (5, 5, 5, 4)


def cell_id(row: int, column: int, n_rows: int, n_columns: int) -> np.intp:
    return np.ravel_multi_index((row, column), (n_rows, n_columns))


def encode(row: int, column: int, passenger: int, destination: int) -> int:
    return 100 * row + 20 * column + 4 * passenger + destination


def decode(state: int) -> list[np.intp]:
    return list(np.unravel_index(state, SHAPE))
