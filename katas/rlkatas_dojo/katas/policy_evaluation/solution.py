Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]


def action_value(outcomes: Outcomes, values: list[float], gamma: float) -> float:
    """What an action with these outcomes is worth."""
    return sum(
        probability * (reward + (0.0 if terminated else gamma * values[next_state]))
        for probability, next_state, reward, terminated in outcomes
    )


def state_value(
    actions: list[Outcomes], chances: list[float], values: list[float], gamma: float
) -> float:
    """What a state is worth, if its actions are taken with these chances."""
    worths = [action_value(outcomes, values, gamma) for outcomes in actions]
    return sum(chance * worth for chance, worth in zip(chances, worths, strict=True))


def evaluate(
    table: Table, policy: list[list[float]], gamma: float, tolerance: float
) -> list[float]:
    """Each state's value under the policy."""
    values = [0.0] * len(table)
    while True:
        change = 0.0
        for state, actions in enumerate(table):
            new = state_value(actions, policy[state], values, gamma)
            change = max(change, abs(new - values[state]))
            values[state] = new
        if change <= tolerance:
            return values
