import math


def exponential(episode: int, start: float, floor: float, decay: float) -> float:
    """Epsilon in this episode, when its gap to the floor decays exponentially."""
    return floor + (start - floor) * math.exp(-decay * episode)


def linear(episode: int, start: float, floor: float, length: int) -> float:
    """Epsilon in this episode, when it takes `length` episodes to fall to the floor."""
    return max(floor, start - (start - floor) * episode / length)


class Schedule:
    """An exponential epsilon that keeps count of the episodes."""

    def __init__(self, start: float, floor: float, decay: float) -> None:
        self.start, self.floor, self.decay = start, floor, decay
        self.episode = 0

    def epsilon(self) -> float:
        """Called before every action."""
        return exponential(self.episode, self.start, self.floor, self.decay)

    def end_episode(self) -> None:
        """Called after every episode."""
        self.episode += 1
