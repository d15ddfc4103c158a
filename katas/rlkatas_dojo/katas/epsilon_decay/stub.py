def exponential(episode: int, start: float, floor: float, decay: float) -> float:
    """Epsilon in this episode, when its gap to the floor decays exponentially."""
    raise NotImplementedError


def linear(episode: int, start: float, floor: float, length: int) -> float:
    """Epsilon in this episode, when it takes `length` episodes to fall to the floor."""
    raise NotImplementedError


class Schedule:
    """An exponential epsilon that keeps count of the episodes."""

    def __init__(self, start: float, floor: float, decay: float) -> None:
        self.start, self.floor, self.decay = start, floor, decay

    def epsilon(self) -> float:
        """Called before every action."""
        raise NotImplementedError

    def end_episode(self) -> None:
        """Called after every episode."""
        raise NotImplementedError
