Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Table = list[list[Outcomes]]  # table[state][action]

TOLERANCE = 1e-10  # values have settled when a sweep moves none by more than this
MARGIN = 1e-6  # an action must be better by more than this to replace another


def action_value(outcomes: Outcomes, values: list[float], gamma: float) -> float:
    return sum(
        probability * (reward + (0.0 if terminated else gamma * values[next_state]))
        for probability, next_state, reward, terminated in outcomes
    )


def evaluate(table: Table, policy: list[int], gamma: float) -> list[float]:
    """Each state's value under the policy."""
    values = [0.0] * len(table)
    while True:
        change = 0.0
        for state, actions in enumerate(table):
            new = action_value(actions[policy[state]], values, gamma)
            change = max(change, abs(new - values[state]))
            values[state] = new
        if change <= TOLERANCE:
            return values


def improve(table: Table, policy: list[int], values: list[float], gamma: float) -> list[int]:
    """A new policy that is greedy for these values, and keeps an action that is as good as any."""
    improved = []
    for actions, present in zip(table, policy, strict=True):
        worths = [action_value(outcomes, values, gamma) for outcomes in actions]
        best = worths.index(max(worths))
        improved.append(best if worths[best] > worths[present] + MARGIN else present)
    return improved


def policy_iteration(table: Table, policy: list[int], gamma: float) -> list[list[int]]:
    """Every policy on the way from this one to a stable one."""
    policies = [policy]
    while True:
        improved = improve(table, policy, evaluate(table, policy, gamma), gamma)
        if improved == policy:
            return policies
        policy = improved
        policies.append(policy)
