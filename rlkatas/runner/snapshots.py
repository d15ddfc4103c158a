"""A run as it stood at one point, so that its end can be compared with it."""

from typing import NamedTuple, Self

import numpy as np

from rlkatas.base.arrays import Floats, Policy
from rlkatas.runner.run import Run


class Snapshot(NamedTuple):
    policy: Policy
    visited: int
    """How many states it had visited."""
    q: Floats | None
    """The action values on which the policy is greedy, if the agent holds such an array."""

    @classmethod
    def of(cls, run: Run, policy: Policy) -> Self:
        shape = run.table.n_states, run.table.n_actions
        actions = policy if policy.ndim == 1 else policy.argmax(axis=1)
        tables = (
            np.array(held, float)
            for held in vars(run.agent).values()
            if isinstance(held, np.ndarray) and held.shape == shape and held.dtype.kind == "f"
        )
        q = next((q for q in tables if np.array_equal(q.argmax(axis=1), actions)), None)
        return cls(policy, int(np.count_nonzero(run.visits)), q)
