import numpy as np

from rlkatas import Floats

Episode = list[tuple[int, int, float]]


def return_of(steps: Episode, gamma: float) -> float:
    return sum(step[2] * gamma**k for k, step in enumerate(steps))


def first_returns(episode: Episode, gamma: float) -> dict[int, float]:
    states = [step[0] for step in episode]
    return {state: return_of(episode[states.index(state) :], gamma) for state in set(states)}


def state_values(episodes: list[Episode], n_states: int, gamma: float) -> Floats:
    means, counts = np.zeros(n_states), np.zeros(n_states)
    for episode in episodes:
        for state, sample in first_returns(episode, gamma).items():
            counts[state] += 1
            means[state] += (sample - means[state]) / counts[state]
    return means


def action_values(episodes: list[Episode], n_states: int, n_actions: int, gamma: float) -> Floats:
    totals, counts = np.zeros((n_states, n_actions)), np.zeros((n_states, n_actions))
    for episode in episodes:
        seen = set()
        for t, (state, action, _) in enumerate(episode):
            if (state, action) not in seen:
                seen.add((state, action))
                totals[state, action] += return_of(episode[t:], gamma)
                counts[state, action] += 1
    return totals / np.maximum(counts, 1)
