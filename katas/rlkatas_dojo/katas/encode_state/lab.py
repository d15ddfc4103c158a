from itertools import product

from rlkatas import Environment
from rlkatas_dojo import Code, Exhibit, Wrong, whole
from rlkatas_dojo.katas.taxi_rules.lab import situation_from
from rlkatas_envs.taxi import Taxi


def your_numbering(code: Code) -> type[Environment]:
    class YourNumbering(Taxi):
        @staticmethod
        def encode(row: int, column: int, passenger: int, destination: int) -> int:
            call = f"encode({row}, {column}, {passenger}, {destination})"
            state = whole(code.encode(row, column, passenger, destination), call)
            if state not in range(Taxi.n_states):
                raise Wrong(f"{call} is {state}, but the states are 0 to {Taxi.n_states - 1}.")
            return state

        @staticmethod
        def decode(state: int) -> tuple[int, int, int, int]:
            return situation_from(code.decode(int(state)), f"decode({state})")

        def starts(self) -> list[tuple[float, int]]:
            situations = product(range(5), range(5), range(4), range(4))
            waiting = sorted({self.encode(*each) for each in situations if each[2] != each[3]})
            return [(1 / len(waiting), state) for state in waiting]

    YourNumbering.__name__ = "Taxi with your numbering"
    return YourNumbering


EXHIBIT = Exhibit(
    about="Your encode() and decode() number the taxi's states, for its rules and its picture. The "
    "kit's Q-learning drives, and the exact values are those of the town that your numbers make.",
    env=your_numbering,
    agent="q-learning",
)
