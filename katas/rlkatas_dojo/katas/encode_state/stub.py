def cell_id(row: int, column: int, n_rows: int, n_columns: int) -> int:
    """The cell's number, counting from 0 along each row in turn."""
    raise NotImplementedError


def encode(row: int, column: int, passenger: int, destination: int) -> int:
    """The state, from 0 to 499."""
    raise NotImplementedError


def decode(state: int) -> tuple[int, int, int, int]:
    """The state's row, column, passenger and destination."""
    raise NotImplementedError
