def discounted_return(rewards: list[float], gamma: float) -> float:
    """The return of one episode."""
    raise NotImplementedError


def step_returns(rewards: list[float], gamma: float) -> list[float]:
    """The return from each step of one episode, first step first."""
    raise NotImplementedError


def log_returns(rewards: list[float], ends: list[bool], gamma: float) -> list[float]:
    """The return from each step of several episodes. ends[t] marks an episode's last step."""
    raise NotImplementedError
