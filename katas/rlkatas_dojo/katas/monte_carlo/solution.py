Episode = list[tuple[int, int, float]]  # state, action, reward


def first_returns(episode: Episode, gamma: float) -> dict[int, float]:
    """The return from the first visit to each state that the episode visits."""
    returns: dict[int, float] = {}
    later = 0.0
    for state, _, reward in reversed(episode):
        later = reward + gamma * later
        returns[state] = later  # an earlier visit overwrites a later one
    return returns


def state_values(episodes: list[Episode], n_states: int, gamma: float) -> list[float]:
    """Each state's mean first-visit return, or 0 if it was never visited."""
    samples: list[list[float]] = [[] for _ in range(n_states)]
    for episode in episodes:
        for state, sample in first_returns(episode, gamma).items():
            samples[state].append(sample)
    return [sum(each) / len(each) if each else 0.0 for each in samples]


def action_values(
    episodes: list[Episode], n_states: int, n_actions: int, gamma: float
) -> list[list[float]]:
    """The mean first-visit return of each state and action, or 0 if the pair never came up."""
    # Give each pair a number, and it can be treated as a state.
    pairs = [[(s * n_actions + a, a, reward) for s, a, reward in episode] for episode in episodes]
    values = state_values(pairs, n_states * n_actions, gamma)
    return [values[s * n_actions : (s + 1) * n_actions] for s in range(n_states)]
