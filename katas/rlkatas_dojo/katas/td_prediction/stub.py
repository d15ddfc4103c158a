Episode = list[tuple[int, float, int, bool]]  # state, reward, next_state, terminated


def td_error(
    values: list[float], state: int, reward: float, next_state: int, terminated: bool, gamma: float
) -> float:
    """One step's target, less the present guess."""
    raise NotImplementedError


def td_episode(values: list[float], episode: Episode, alpha: float, gamma: float) -> None:
    """Learn from each step in turn by TD(0). Change values in place."""
    raise NotImplementedError


def mc_episode(values: list[float], episode: Episode, alpha: float, gamma: float) -> None:
    """Move each step's state, in turn, toward the return that followed. Change values in place."""
    raise NotImplementedError
