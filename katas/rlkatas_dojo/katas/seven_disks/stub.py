def route_value(moves: int, gamma: float) -> float:
    """The discounted sum of -1 for each move but the last, and 100 for the last."""
    raise NotImplementedError


def can_tell(moves: int, gamma: float) -> bool:
    """Whether this route is worth more, as a float, than one that is a move longer."""
    raise NotImplementedError


def settings() -> dict[str, float]:
    """How to train on seven disks."""
    return {
        "alpha": 0.7,
        "gamma": 0.618,
        "epsilon": 1.0,
        "epsilon_min": 0.01,
        "epsilon_decay": 0.01,
        "initial_q": 0.0,
        "max_steps": 99,
    }
