"""The episode loop. Every agent meets every environment here, interpreted or compiled."""

from numpy.random import Generator

from rlkatas.arrays import Flags, Floats, Ints
from rlkatas.sampling import bisect, pick
from rlkatas_registry import Agent

EPISODE, STATE, STEPS = range(3)  # the fields of `position`
BETWEEN_EPISODES = CUT_SHORT = -1


class InvalidActionError(Exception):
    """Holds the action and the state."""


def run_steps(
    agent: Agent, budget: int, last_episode: int, position: Ints, rng: Generator,
    # the table
    n_actions: int, max_steps: int, gamma: float, start_cumulative: Floats, start_state: Ints,
    first: Ints,
    probability: Floats, next_state: Ints, reward: Floats, terminated: Flags, penalty: Flags,
    # the record
    lengths: Ints, returns: Floats, penalties: Ints, discounted_returns: Floats,
    endings: Ints, visits: Ints, weights: Floats,
) -> int:  # fmt: skip
    """Take up to `budget` steps from `position`, which may be in the middle of an episode."""
    episode, state, steps = position[EPISODE], position[STATE], 0
    actions, deterministic = range(n_actions), len(reward) < len(first)
    while episode < last_episode and steps < budget and not agent.wants_to_plan:
        if state == BETWEEN_EPISODES:
            state = start_state[bisect(start_cumulative, rng.random())]
            agent.start_episode(episode)
        length, total, blunders = lengths[episode], returns[episode], penalties[episode]
        discounted, weight = discounted_returns[episode], weights[0] if length else 1.0
        pause = min(max_steps, length + budget - steps)
        ended, entry = False, 0
        while not ended and length < pause and not agent.wants_to_plan:
            action = agent.act(state)
            if action not in actions:
                raise InvalidActionError(action, state)
            entry = row = state * n_actions + int(action)
            if not deterministic:
                entry = pick(probability, first[row], first[row + 1] - 1, rng.random())
            after, paid, ended = next_state[entry], reward[entry], terminated[entry]
            agent.learn(state, action, paid, after, ended)
            visits[state] += 1
            state = after
            length += 1
            total += paid
            blunders += penalty[entry]
            discounted += weight * paid
            weight *= gamma
        steps += length - lengths[episode]
        lengths[episode], returns[episode], penalties[episode] = length, total, blunders
        discounted_returns[episode], weights[0] = discounted, weight
        if ended or length == max_steps:
            agent.end_episode()
            endings[episode] = entry if ended else CUT_SHORT
            episode, state = episode + 1, BETWEEN_EPISODES
    position[EPISODE], position[STATE] = episode, state
    position[STEPS] += steps
    return steps
