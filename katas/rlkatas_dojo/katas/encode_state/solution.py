def cell_id(row: int, column: int, n_rows: int, n_columns: int) -> int:
    """The cell's number, counting from 0 along each row in turn."""
    return row * n_columns + column


def encode(row: int, column: int, passenger: int, destination: int) -> int:
    """The state, from 0 to 499."""
    return (cell_id(row, column, 5, 5) * 5 + passenger) * 4 + destination


def decode(state: int) -> tuple[int, int, int, int]:
    """The state's row, column, passenger and destination."""
    rest, destination = divmod(state, 4)
    cell, passenger = divmod(rest, 5)
    row, column = divmod(cell, 5)
    return row, column, passenger, destination
