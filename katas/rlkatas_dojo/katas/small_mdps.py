"""Tables as the plain lists that learners get, with their exact values and sampled episodes."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlkatas import Floats, Table

Outcomes = list[tuple[float, int, float, bool]]  # probability, next_state, reward, terminated
Lists = list[list[Outcomes]]  # [state][action]
Steps = list[tuple[int, int, float, int, bool]]  # state, action, reward, next_state, terminated


def as_lists(table: Table) -> Lists:
    return [
        [[(p, s, r, end) for p, s, r, end in table.row(state, a)] for a in range(table.n_actions)]
        for state in range(table.n_states)
    ]


def numbers(rng: random.Random, count: int, low: float = -9, high: float = 9) -> list[float]:
    return [round(rng.uniform(low, high), 2) for _ in range(count)]


def made_up(seed: int, n_states: int, n_actions: int, low: float = -9, high: float = 9) -> Lists:
    """Every action has two outcomes, with rewards from `low` to `high`. Some terminate."""
    rng = random.Random(seed)

    def outcomes() -> Outcomes:
        chance = rng.randrange(7, 44) / 100
        first, second = numbers(rng, 2, low, high)
        return [
            (chance, rng.randrange(n_states), first, rng.random() < 0.5),
            (round(1 - chance, 2), rng.randrange(n_states), second, False),
        ]

    return [[outcomes() for _ in range(n_actions)] for _ in range(n_states)]


def worth(outcomes: Outcomes, values: Any, gamma: float) -> float:
    return float(sum(p * (r + (0 if end else gamma * values[s])) for p, s, r, end in outcomes))


def worth_working(outcomes: Outcomes, values: Any, gamma: float) -> str:
    terms = [
        f"{p:g} x ({r:g}" + (")" if end else f" + {gamma:g} x {values[s]:g})")
        for p, s, r, end in outcomes
    ]
    return f"It is {' + '.join(terms)}."


def action_values(table: Lists, values: Any, gamma: float) -> Floats:
    return np.array([[worth(outcomes, values, gamma) for outcomes in row] for row in table])


def exact_values(table: Lists, policy: Any, gamma: float) -> Floats:
    """Solve the Bellman equations. `policy` holds an action, or a row of chances, per state."""
    chances = np.eye(len(table[0]))[policy] if np.ndim(policy) == 1 else policy
    equations, rewards = np.eye(len(table)), np.zeros(len(table))
    for state, row in enumerate(table):
        for chance, outcomes in zip(chances[state], row, strict=True):
            for probability, next_state, reward, terminated in outcomes:
                rewards[state] += chance * probability * reward
                equations[state, next_state] -= chance * probability * gamma * (not terminated)
    return np.asarray(np.linalg.solve(equations, rewards), dtype=float)


def draw(outcomes: Outcomes, rng: random.Random) -> tuple[float, int, float, bool]:
    return rng.choices(outcomes, [outcome[0] for outcome in outcomes])[0]


def play(table: Lists, state: int, rng: random.Random, policy: Sequence[int] = ()) -> Steps:
    """One episode from `state`. With no policy, the actions are random."""
    steps, terminated = [], False
    while not terminated:
        action = policy[state] if policy else rng.randrange(len(table[state]))
        _, next_state, reward, terminated = draw(table[state][action], rng)
        steps.append((state, action, reward, next_state, terminated))
        state = next_state
    return steps
