"""The episode loop. Every agent meets every environment here, interpreted or compiled."""

from typing import NamedTuple

from numpy.random import Generator

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.base.sampling import bisect, gaussian, pick
from rlkatas_registry import Agent, RlkatasError

EPISODE, STATE, STEPS = range(3)  # the fields of `position`
BETWEEN_EPISODES = CUT_SHORT = -1

# What the loop asks of an agent, with the types that it passes.
CALLS = {
    "start_episode": ("number",),
    "act": ("number",),
    "learn": ("number", "number", "number", "number", "flag"),
    "end_episode": (),
}


class Dynamics(NamedTuple):
    """The table, as the loop reads it."""

    n_actions: int
    max_steps: int
    gamma: float
    start_cumulative: Floats
    start_states: Ints
    indptr: Ints
    probabilities: Floats
    next_states: Ints
    rewards: Floats
    terminates: Flags
    is_penalty: Flags
    noise: Floats
    """For each row, as is the next. Either is empty if the table has none."""
    is_illegal: Flags


class Record(NamedTuple):
    """What the loop writes: five figures for each episode, and where it has been."""

    lengths: Ints
    returns: Floats
    penalties: Ints
    discounted_returns: Floats
    endings: Ints
    visits: Ints
    discount: Floats
    """One number: gamma to the power of the steps taken in this episode."""
    illegal: Ints
    """One number: the illegal actions taken."""


class InvalidActionError(RlkatasError):
    """Holds the action and the state."""


def run_steps(
    agent: Agent, budget: int, last_episode: int, position: Ints, rng: Generator,
    mdp: Dynamics, record: Record,
) -> int:  # fmt: skip
    """Take up to `budget` steps from `position`, which may be in the middle of an episode."""
    n_actions, max_steps, gamma, starts, start_states, indptr = mdp[:6]
    probabilities, next_states, rewards, terminates, is_penalty, noise, is_illegal = mdp[6:]
    lengths, returns, penalties, discounted_returns, endings, visits, discount, illegal = record
    episode, state, steps = position[EPISODE], position[STATE], 0
    deterministic, has_extras = len(rewards) < len(indptr), len(noise) + len(is_illegal) > 0
    while episode < last_episode and steps < budget and not agent.wants_to_plan:
        if state == BETWEEN_EPISODES:
            state, discount[0] = start_states[bisect(starts, rng.random())], 1.0
            agent.start_episode(episode)
        length, total, blunders = lengths[episode], returns[episode], penalties[episode]
        discounted, weight = discounted_returns[episode], discount[0]
        pause, terminated, entry = min(max_steps, length + budget - steps), False, 0
        while not terminated and length < pause and not agent.wants_to_plan:
            choice = agent.act(state)
            if choice is None or not 0 <= choice < n_actions or choice % 1:
                raise InvalidActionError(choice, state)
            action = int(choice)
            entry = row = state * n_actions + action
            if not deterministic:
                entry = pick(probabilities, indptr[row], indptr[row + 1] - 1, rng.random())
            next_state, reward, terminated = next_states[entry], rewards[entry], terminates[entry]
            if has_extras:
                if len(noise) and noise[row] > 0:
                    reward += noise[row] * gaussian(rng)
                if len(is_illegal):
                    illegal[0] += is_illegal[row]
            agent.learn(state, action, reward, next_state, terminated)
            visits[state] += 1
            state = next_state
            length += 1
            total += reward
            discounted += weight * reward
            weight *= gamma
            blunders += is_penalty[entry]
        steps += length - lengths[episode]
        lengths[episode], returns[episode], penalties[episode] = length, total, blunders
        discounted_returns[episode], discount[0] = discounted, weight
        if terminated or length == max_steps:
            agent.end_episode()
            endings[episode] = entry if terminated else CUT_SHORT
            episode, state = episode + 1, BETWEEN_EPISODES
    position[EPISODE], position[STATE] = episode, state
    position[STEPS] += steps
    return steps
