def route_value(moves: int, gamma: float) -> float:
    return sum(-(gamma**wait) for wait in range(moves - 1)) + 100 * gamma ** (moves - 1)


def can_tell(moves: int, gamma: float) -> bool:
    return route_value(moves, gamma) - route_value(moves + 1, gamma) > 0


def settings() -> dict[str, float]:
    return {"alpha": 1, "gamma": 0.99, "epsilon": 0, "initial_q": 100, "max_steps": 1000}
