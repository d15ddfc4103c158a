"""Jack's car rental (Sutton and Barto, 2018, Example 4.2)."""

import math
from functools import cache
from itertools import repeat

import numpy as np

from rlkatas import Environment, Floats, Layout, Outcome

CAPACITY, MOST_MOVED = 20, 5
RENT, MOVING_COST = 10.0, 2.0
REQUESTS, RETURNS = (3, 4), (3, 2)  # the daily means at the first lot and the second
MOVES = range(-MOST_MOVED, MOST_MOVED + 1)  # cars taken from the first lot to the second


class CarRental(Environment):
    """Move cars between two lots overnight, so that they are where tomorrow's customers are."""

    n_states = (CAPACITY + 1) ** 2  # numbered, as that builds two million transitions sooner
    actions = tuple(f"{moved:+}" for moved in MOVES)
    gamma = 0.9
    max_steps = 100

    @staticmethod
    def encode(first: int, second: int) -> int:
        """The state's number, from the cars at each lot in the evening."""
        return first * (CAPACITY + 1) + second

    @staticmethod
    def decode(state: int) -> tuple[int, int]:
        return divmod(state, CAPACITY + 1)

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, self.encode(0, 0))]

    def legal_actions(self, state: int) -> list[int]:
        first, second = self.decode(state)
        return [action for action, moved in enumerate(MOVES) if -second <= moved <= first]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        """One outcome for each next state, which pays the mean of the days that end there."""
        (first, second), moved = self.decode(state), MOVES[action]
        first_chances, first_rentals = day(0, min(first - moved, CAPACITY))
        second_chances, second_rentals = day(1, min(second + moved, CAPACITY))
        chances = np.outer(first_chances, second_chances)  # the lots are independent
        rewards = RENT * np.add.outer(first_rentals, second_rentals) - MOVING_COST * abs(moved)
        rows = zip(
            chances.ravel().tolist(), range(self.n_states), rewards.ravel().tolist(), repeat(False)
        )
        return list(map(Outcome._make, rows))

    def describe(self, state: int) -> str:
        return "cars: {} at the first lot, {} at the second".format(*self.decode(state))

    def layout(self) -> Layout:
        return Layout(
            x_label="cars at the second lot",
            y_label="cars at the first lot",
            action_label="cars moved to the second lot",
            upward=True,
        )

    def place(self, state: int) -> tuple[int, int]:
        return self.decode(state)


@cache
def day(lot: int, cars: int) -> tuple[Floats, Floats]:
    """For each number of cars left at a lot by evening: its chance, and the mean rentals."""
    chances, rentals = np.zeros(CAPACITY + 1), np.zeros(CAPACITY + 1)
    for rented, chance in enumerate(capped_poisson(REQUESTS[lot], cars)):
        left = cars - rented
        evenings = chance * capped_poisson(RETURNS[lot], CAPACITY - left)
        chances[left:] += evenings
        rentals[left:] += evenings * rented
    return chances, rentals / chances


def capped_poisson(mean: float, cap: int) -> Floats:
    """The distribution of min(N, cap) for a Poisson count N. The cap takes the whole tail."""
    below = [math.exp(-mean) * mean**n / math.factorial(n) for n in range(cap)]
    return np.array([*below, 1 - math.fsum(below)])
