Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]


def action_value(outcomes: Outcomes, values: list[float], gamma: float) -> float:
    """What an action with these outcomes is worth."""
    raise NotImplementedError


def value_iteration(table: Table, gamma: float, tolerance: float) -> list[float]:
    """Each state's value under the best behaviour."""
    raise NotImplementedError


def best_actions(table: Table, values: list[float], gamma: float) -> list[int]:
    """A best action for each state."""
    raise NotImplementedError
