Episode = list[tuple[int, int, float]]  # state, action, reward


def first_returns(episode: Episode, gamma: float) -> dict[int, float]:
    """The return from the first visit to each state that the episode visits."""
    raise NotImplementedError


def state_values(episodes: list[Episode], n_states: int, gamma: float) -> list[float]:
    """Each state's mean first-visit return, or 0 if it was never visited."""
    raise NotImplementedError


def action_values(
    episodes: list[Episode], n_states: int, n_actions: int, gamma: float
) -> list[list[float]]:
    """The mean first-visit return of each state and action, or 0 if the pair never came up."""
    raise NotImplementedError
