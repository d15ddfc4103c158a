"""Run a fixed policy. The agent that it came from takes no part, so nothing can learn."""

import numpy as np
from numpy.random import Generator

from rlkatas.base.arrays import Policy
from rlkatas.base.sampling import pick
from rlkatas.runner.run import Run, streams
from rlkatas.solver import graph
from rlkatas.tables.table import Table
from rlkatas_registry import Agent

LOOP_STEPS = 50  # how much to show of a policy that never ends

Transition = tuple[int, int, float, int, bool]


class Follower(Agent):
    """Acts as a policy says."""

    compilable = True

    def __init__(self, table: Table, policy: Policy, rng: Generator) -> None:
        self.rng, self.n_actions = rng, table.n_actions
        self.actions = policy if policy.ndim == 1 else np.empty(0, np.int64)
        self.shares = policy.ravel() if policy.ndim == 2 else np.empty(0)

    def act(self, state: int) -> int:
        if len(self.actions):
            return int(self.actions[state])
        first = state * self.n_actions
        return pick(self.shares, first, first + self.n_actions - 1, self.rng.random()) - first

    def policy(self) -> Policy:
        return self.actions if len(self.actions) else self.shares.reshape(-1, self.n_actions)


def never_ends(table: Table, policy: Policy) -> str | None:
    """A report, if there is no step limit and the policy can be caught in a loop."""
    if table.max_steps is not None:
        return None
    chain = table.following(policy)
    caught = graph.reachable(chain) & graph.never_ends(chain)
    if not caught.any():
        return None
    return (
        f"The policy loops for ever from {table.describe(int(caught.argmax()))}, and there is no "
        "step limit, so no episodes were run. Set --max-steps to run them."
    )


def trajectory(table: Table, policy: Policy, seed: int) -> tuple[list[Transition], bool]:
    """The steps of one episode, and whether it was cut short because the policy can loop."""
    steps: list[Transition] = []

    class Recorder(Follower):
        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            steps.append((state, action, reward, next_state, terminated))

    env_rng, agent_rng = streams(seed)
    if loops := bool(never_ends(table, policy)):
        table = table.variant(max_steps=max(LOOP_STEPS, table.n_states // 10))
    Run(table, Recorder(table, policy, agent_rng), "under replay", env_rng).advance(episodes=1)
    return steps, loops
