Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]


def action_value(outcomes: Outcomes, values: list[float], gamma: float) -> float:
    """What an action with these outcomes is worth."""
    raise NotImplementedError


def state_value(
    actions: list[Outcomes], chances: list[float], values: list[float], gamma: float
) -> float:
    """What a state is worth, if its actions are taken with these chances."""
    raise NotImplementedError


def evaluate(
    table: Table, policy: list[list[float]], gamma: float, tolerance: float
) -> list[float]:
    """Each state's value under the policy."""
    raise NotImplementedError
