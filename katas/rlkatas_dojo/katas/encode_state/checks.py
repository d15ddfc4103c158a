from itertools import product

import rlkatas
from rlkatas_dojo import Code, Pitfall, expect, items, whole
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


def check(code: Code) -> None:
    for n_rows, n_columns in ((2, 3), (5, 5), (7, 2), (1, 9), (6, 11)):
        for row, column in product(range(n_rows), range(n_columns)):
            found = whole(code.cell_id(row, column, n_rows, n_columns), code.last_call)
            situation = f"{code.last_call}, on a grid of {n_rows} rows and {n_columns} columns"
            suspects = {
                ROWS_FOR_COLUMNS: row * n_rows + column,
                DOWN_THE_COLUMNS: column * n_rows + row,
            }
            working = f"= {row} x {n_columns} + {column}"
            expect(situation, found, row * n_columns + column, working, suspects)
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
    for state in states:
        parts = items(code.decode(state), code.last_call, 4)
        decoded = tuple(whole(part, f"Each part of {code.last_call}") for part in parts)
        right = taxi.decode(state)
        working = "since (({} x 5 + {}) x 5 + {}) x 4 + {} = {}".format(*right, state)
        situation = f"{taxi.render(state)}\n\n{code.last_call}"
        expect(situation, decoded, right, working, {BACKWARDS: right[::-1]})


def pay_off(code: Code) -> rlkatas.Training:
    numbering = {
        "encode": staticmethod(code.encode),
        "decode": staticmethod(lambda s: tuple(code.decode(s))),
    }
    return rlkatas.train(type("Taxi with your numbering", (Taxi,), numbering), "q-learning")
