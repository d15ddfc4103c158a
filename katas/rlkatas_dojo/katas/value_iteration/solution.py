Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]


def action_value(outcomes: Outcomes, values: list[float], gamma: float) -> float:
    """What an action with these outcomes is worth."""
    return sum(
        probability * (reward + (0.0 if terminated else gamma * values[next_state]))
        for probability, next_state, reward, terminated in outcomes
    )


def value_iteration(table: Table, gamma: float, tolerance: float) -> list[float]:
    """Each state's value under the best behaviour."""
    values = [0.0] * len(table)
    while True:
        change = 0.0
        for state, actions in enumerate(table):
            best = max(action_value(outcomes, values, gamma) for outcomes in actions)
            change = max(change, abs(best - values[state]))
            values[state] = best
        if change <= tolerance:
            return values


def best_actions(table: Table, values: list[float], gamma: float) -> list[int]:
    """A best action for each state."""
    rows = [[action_value(outcomes, values, gamma) for outcomes in actions] for actions in table]
    return [row.index(max(row)) for row in rows]
