def route_value(moves: int, gamma: float) -> float:
    """The discounted sum of -1 for each move but the last, and 100 for the last."""
    value = 100.0
    for _ in range(moves - 1):
        value = -1 + gamma * value
    return value


def can_tell(moves: int, gamma: float) -> bool:
    """Whether this route is worth more, as a float, than one that is a move longer."""
    return route_value(moves, gamma) > route_value(moves + 1, gamma)


def settings() -> dict[str, float]:
    """How to train on seven disks."""
    return {
        "alpha": 0.7,
        "gamma": 1.0,
        "epsilon": 1.0,
        "epsilon_min": 0.01,
        "epsilon_decay": 0.01,
        "initial_q": 0.0,
        "max_steps": 400,
    }
