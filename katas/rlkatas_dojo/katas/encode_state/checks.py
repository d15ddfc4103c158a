from itertools import product

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, show, task, whole
from rlkatas_dojo.katas.encode_state.lab import your_numbering
from rlkatas_envs.taxi import Taxi

ROWS_FOR_COLUMNS = Pitfall(
    "row-times-rows",
    "You multiply the row by the number of rows. Each row that you pass holds n_columns cells, so "
    "multiply by that. As it is, cells (0, 2) and (1, 0) of a 2 x 3 grid share an id.",
    "row * n_columns",
    "row * n_rows",
)
DOWN_THE_COLUMNS = Pitfall(
    "counts-down-columns",
    "You count down each column. Count along each row: one column further is the next number.",
    "row * n_columns + column",
    "column * n_rows + row",
)
FOUR_PLACES = Pitfall(
    "forgets-the-passenger-aboard",
    "You leave room for 4 passenger values, but there are 5: the four places, and in the taxi.",
    "* 5 + passenger",
    "* 4 + passenger",
)
FIVE_DESTINATIONS = Pitfall(
    "five-destinations",
    "You leave room for 5 destinations, but there are 4, so your numbers have gaps and pass 499.",
    "* 4 + destination",
    "* 5 + destination",
)
BACKWARDS = Pitfall(
    "parts-reversed",
    "The parts are right but in reverse order. They come out last first, so turn them round.",
    "return row, column, passenger, destination",
    "return destination, passenger, column, row",
)
FROM_ONE = Pitfall(
    "counts-from-1",
    "Your numbers are all one too high. The first cell is number 0.",
    "row * n_columns + column",
    "row * n_columns + column + 1",
)
FOUR_COLUMNS = Pitfall(
    "multiplies-by-the-last-number",
    "You multiply the row by one less than the number of columns. Columns count from 0, but a row "
    "still holds n_columns cells.",
    "row * n_columns",
    "row * (n_columns - 1)",
)
FRACTIONS = Pitfall(
    "true-division",
    "A part comes out as a float, as it does from `/`. Divide with `//` or divmod, which give "
    "whole numbers.",
    "divmod(cell, 5)",
    "cell / 5, cell % 5",
)
ROW_FOR_COLUMN = Pitfall(
    "row-and-column-swapped",
    "The row and the column have changed places. Dividing the cell's number by 5 gives the row, "
    "and the remainder is the column.",
    "row, column = divmod",
    "column, row = divmod",
)


def check(code: Code) -> None:
    with task(1):
        for n_rows, n_columns in ((2, 4), (2, 3), (5, 5), (7, 2), (1, 9), (4, 1), (6, 11)):
            for row, column in product(range(n_rows), range(n_columns)):
                found = whole(code.cell_id(row, column, n_rows, n_columns), code.last_call)
                situation = f"{code.last_call}, on a grid of {n_rows} rows and {n_columns} columns"
                suspects = {
                    ROWS_FOR_COLUMNS: row * n_rows + column,
                    DOWN_THE_COLUMNS: column * n_rows + row,
                    FOUR_COLUMNS: row * (n_columns - 1) + column,
                    FROM_ONE: row * n_columns + column + 1,
                }
                working = f"= {row} x {n_columns} + {column}"
                expect(situation, found, row * n_columns + column, working, suspects)
    with task(2):
        taxi, states = Taxi(), [289, *range(Taxi.n_states)]  # in 289 every part is different
        for state in states:
            row, column, passenger, destination = taxi.decode(state)
            found = whole(code.encode(row, column, passenger, destination), code.last_call)
            cell = row * 5 + column
            suspects = {
                FOUR_PLACES: (cell * 4 + passenger) * 4 + destination,
                FIVE_DESTINATIONS: (cell * 5 + passenger) * 5 + destination,
            }
            working = f"= (({row} x 5 + {column}) x 5 + {passenger}) x 4 + {destination}"
            expect(f"{taxi.render(state)}\n\n{code.last_call}", found, state, working, suspects)
    with task(3):
        for state in states:
            parts = items(code.decode(state), code.last_call, 4)
            if any(isinstance(part, float) for part in parts):
                raise Wrong(
                    f"{code.last_call} gives {show(tuple(parts))}, but each part must be an int.",
                    FRACTIONS,
                )
            decoded = tuple(whole(part, f"Each part of {code.last_call}") for part in parts)
            right = taxi.decode(state)
            working = "since (({} x 5 + {}) x 5 + {}) x 4 + {} = {}".format(*right, state)
            situation = f"{taxi.render(state)}\n\n{code.last_call}"
            expect(
                situation,
                decoded,
                right,
                working,
                {BACKWARDS: right[::-1], ROW_FOR_COLUMN: (right[1], right[0], *right[2:])},
            )


def pay_off(code: Code) -> rlkatas.Training:
    return rlkatas.train(your_numbering(code), "q-learning")
