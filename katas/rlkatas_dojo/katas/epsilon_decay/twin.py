import numpy as np


def exponential(episode: int, start: float, floor: float, decay: float) -> float:
    kept = float(np.exp(-decay)) ** episode
    return kept * start + (1 - kept) * floor


def linear(episode: int, start: float, floor: float, length: int) -> np.float64:
    return np.interp(episode, [0, length], [start, floor])


class Schedule:
    def __init__(self, start: float, floor: float, decay: float) -> None:
        self.now, self.floor, self.decay = start, floor, decay

    def epsilon(self) -> float:
        return self.now

    def end_episode(self) -> None:
        self.now = exponential(1, self.now, self.floor, self.decay)
