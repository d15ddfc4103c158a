Episode = list[tuple[int, float, int, bool]]  # state, reward, next_state, terminated


def td_error(
    values: list[float], state: int, reward: float, next_state: int, terminated: bool, gamma: float
) -> float:
    """One step's target, less the present guess."""
    target = reward + (0.0 if terminated else gamma * values[next_state])
    return target - values[state]


def td_episode(values: list[float], episode: Episode, alpha: float, gamma: float) -> None:
    """Learn from each step in turn by TD(0). Change values in place."""
    for state, reward, next_state, terminated in episode:
        values[state] += alpha * td_error(values, state, reward, next_state, terminated, gamma)


def mc_episode(values: list[float], episode: Episode, alpha: float, gamma: float) -> None:
    """Move each step's state, in turn, toward the return that followed. Change values in place."""
    targets, later = [], 0.0
    for state, reward, _, _ in reversed(episode):
        later = reward + gamma * later
        targets.append((state, later))
    for state, target in reversed(targets):
        values[state] += alpha * (target - values[state])
