"""Small tasks of differing shapes, on which every agent must run."""

from functools import cache

from rlkatas.plugins.building import tabulate
from rlkatas.tables.table import Table
from rlkatas_registry import Environment, Outcome


class Ladder(Environment):
    """On each rung one action climbs, unless it slips. The others fall back by varying amounts."""

    def __init__(
        self, rungs: int, n_actions: int, slip: float, step_reward: float, max_steps: int | None
    ) -> None:
        self.n_states, self.actions = rungs, tuple(f"move {n}" for n in range(n_actions))
        self.slip, self.step_reward, self.max_steps = slip, step_reward, max_steps

    def starts(self) -> list[tuple[float, int]]:
        return [(0.75, 0), (0.25, 1)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        climbs, top = action == (state + 1) % len(self.actions), self.n_states - 1
        rung = min(state + 1, top) if climbs else max(state - action % 2, 0)
        reward = 5.0 if rung == top else self.step_reward
        slipped = Outcome(self.slip, state, self.step_reward - 0.5, False)
        return [Outcome(1 - self.slip, rung, reward, rung == top), slipped]


class Fogged(Ladder):
    """On odd rungs the first action does not exist, and every reward is noisy."""

    def legal_actions(self, state: int) -> range:
        return range(state % 2, len(self.actions))

    def reward_noise(self, state: int, action: int) -> float:
        return 0.5


@cache
def probes() -> list[Table]:
    """Deterministic and stochastic, with and without a step limit, from one action to nine."""
    ladders = {
        "a deterministic task with 2 actions": Ladder(6, 2, 0.0, -1.0, 12),
        "a stochastic task with 5 actions": Ladder(4, 5, 0.3, 0.0, 40),
        "a deterministic task with 9 actions and no step limit": Ladder(3, 9, 0.0, -1.0, None),
        "a task with illegal actions and noisy rewards": Fogged(4, 5, 0.0, -1.0, 30),
        "a stochastic task with 1 action": Ladder(7, 1, 0.5, -1.0, 10),
    }
    return [tabulate(ladder, name, {}, "python") for name, ladder in ladders.items()]
