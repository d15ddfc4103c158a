def discounted_return(rewards: list[float], gamma: float) -> float:
    """The return of one episode."""
    return sum(gamma**t * reward for t, reward in enumerate(rewards))


def step_returns(rewards: list[float], gamma: float) -> list[float]:
    """The return from each step of one episode, first step first."""
    returns, later = [], 0.0
    for reward in reversed(rewards):
        later = reward + gamma * later
        returns.append(later)
    return returns[::-1]


def log_returns(rewards: list[float], ends: list[bool], gamma: float) -> list[float]:
    """The return from each step of several episodes. ends[t] marks an episode's last step."""
    returns, later = [0.0] * len(rewards), 0.0
    for t in reversed(range(len(rewards))):
        later = rewards[t] + (0.0 if ends[t] else gamma * later)
        returns[t] = later
    return returns
