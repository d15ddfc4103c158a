"""Eligibility traces: how much of each TD error goes to the values that were visited lately."""

import numpy as np

NONE = -1
NEGLIGIBLE = 1e-3
"""A trace is dropped once it has faded to this share of its size at the last visit."""


class Traces:
    """Holds the live traces alone, in slots 0 to `size`, so a step never sweeps the whole table."""

    def __init__(self, n_keys: int, decay: float) -> None:
        self.decay, self.size = decay, 0
        self.slot_of = np.full(n_keys, NONE, np.int32)
        self.keys = np.zeros(n_keys, np.int32)
        self.weights, self.floors = np.zeros(n_keys), np.zeros(n_keys)

    def get(self, key: int) -> float:
        return 0.0 if self.slot_of[key] == NONE else float(self.weights[self.slot_of[key]])

    def put(self, key: int, weight: float) -> None:
        if self.slot_of[key] == NONE:
            self.slot_of[key], self.keys[self.size] = self.size, key
            self.size += 1
        slot = self.slot_of[key]
        self.weights[slot], self.floors[slot] = weight, NEGLIGIBLE * weight

    def fade(self) -> None:
        """Multiply every trace by the decay, gamma x lambda."""
        weights, floors, decay = self.weights, self.floors, self.decay
        for slot in range(self.size - 1, -1, -1):
            weights[slot] = weight = weights[slot] * decay
            if weight <= floors[slot]:
                self.drop(slot)

    def drop(self, slot: int) -> None:
        """The last trace takes its place."""
        self.size = last = self.size - 1
        self.slot_of[self.keys[last]] = slot
        self.slot_of[self.keys[slot]] = NONE
        self.keys[slot] = self.keys[last]
        self.weights[slot], self.floors[slot] = self.weights[last], self.floors[last]

    def clear(self) -> None:
        for slot in range(self.size):
            self.slot_of[self.keys[slot]] = NONE
        self.size = 0
