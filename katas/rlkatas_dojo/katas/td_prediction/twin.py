Episode = list[tuple[int, float, int, bool]]


def td_error(
    values: list[float], state: int, reward: float, next_state: int, terminated: bool, gamma: float
) -> float:
    return reward - values[state] + gamma * values[next_state] * (not terminated)


def blend(values: list[float], state: int, target: float, alpha: float) -> None:
    values[state] = (1 - alpha) * values[state] + alpha * target


def td_episode(values: list[float], episode: Episode, alpha: float, gamma: float) -> None:
    for state, target, after, terminated in episode:
        if not terminated:
            target += gamma * values[after]
        blend(values, state, target, alpha)


def mc_episode(values: list[float], episode: Episode, alpha: float, gamma: float) -> None:
    for t, step in enumerate(episode):
        blend(values, step[0], sum(gamma**k * s[1] for k, s in enumerate(episode[t:])), alpha)
