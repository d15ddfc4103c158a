"""Record one episode, and show it in the terminal or as a GIF."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass, field
from typing import Any

from rlkatas.api.evaluation import PolicyLike, find_policy
from rlkatas.base.arrays import Policy
from rlkatas.base.files import PathLike, destination, replacing
from rlkatas.base.options import REPLAY_SUFFIXES, Progress, StepLimit
from rlkatas.base.terminal import screen
from rlkatas.base.wording import count, number
from rlkatas.plugins.recipes import EnvironmentLike, Params, Plugins
from rlkatas.runner.following import trajectory
from rlkatas.solver.limited import best_return
from rlkatas.solver.scores import finite
from rlkatas.tables.table import Table
from rlkatas_registry import Parameter, Range, blame

DELAY = Parameter("delay", (float,), range=Range(0, 10))
USUAL_SECONDS = 20  # a long episode is shown faster, to fit in about this


@dataclass(eq=False, repr=False)
class Episode:
    """`states` has one more item than `actions`: where the last step led."""

    table: Table
    states: list[int] = field(default_factory=list)
    actions: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    totals: list[float] = field(default_factory=lambda: [0.0])
    terminated: bool = False
    note: str | None = None

    def add(self, action: int, reward: float, next_state: int, terminated: bool) -> None:
        self.actions.append(action)
        self.rewards.append(reward)
        self.totals.append(self.totals[-1] + reward)
        self.states.append(next_state)
        self.terminated = terminated

    @property
    def optimal_return(self) -> float | None:
        """The best expected return from this episode's start."""
        return finite(best_return(self.table.starting_at(self.states[0])))

    def caption(self, step: int) -> str:
        if step == 0:
            return "start"
        action, reward = self.table.actions[self.actions[step - 1]], number(self.rewards[step - 1])
        return f"step {step}: {action}, reward {reward}, total {number(self.totals[step])}"

    def frame(self, step: int) -> str:
        """The state after this many steps, as text."""
        with blame(f"Rendering {self.table.name}"):
            return f"{self.table.rules.render(self.states[step])}\n{self.caption(step)}"

    def animate(self, delay: float | None = None) -> None:
        """Play it in the terminal. Anywhere else, print the frames one after another."""
        pause = self._pause(delay) if sys.stdout.isatty() else 0
        with screen() as show:
            for step in range(len(self.states)):
                show(self.frame(step))
                time.sleep(pause)

    def save(
        self, path: PathLike, delay: float | None = None, progress: Progress | None = None
    ) -> None:
        """Write it as a .gif, or its frames as .txt."""
        target = destination(path, REPLAY_SUFFIXES)
        if target.suffix.lower() == ".gif":
            from rlkatas.pictures.states import write_gif

            captions = list(map(self.caption, range(len(self.states))))
            write_gif(self.table.rules, self.states, captions, target, self._pause(delay), progress)
        else:
            with replacing(target) as draft, draft.open("w", encoding="utf-8") as file:
                file.writelines(f"{self.frame(step)}\n\n" for step in range(len(self.states)))

    def summary(self) -> dict[str, Any]:
        """The figures, ready for JSON."""
        return {
            "steps": len(self.actions),
            "return": self.totals[-1],
            "optimal_return": self.optimal_return,
            "terminated": self.terminated,
            "states": self.states,
            "actions": self.actions,
            "rewards": self.rewards,
            "note": self.note,
        }

    def __repr__(self) -> str:
        ending = "The episode ended" if self.terminated else "It was cut short"
        on_average = "" if self.table.deterministic else " on average"
        return (
            f"{ending} after {count(len(self.actions), 'step')} with a return of "
            f"{number(self.totals[-1])}. The optimum from that start is "
            f"{number(self.optimal_return)}{on_average}." + (f"\n{self.note}" if self.note else "")
        )

    def _pause(self, delay: float | None) -> float:
        return min(0.4, USUAL_SECONDS / len(self.states)) if delay is None else DELAY.check(delay)


def replay(
    env: EnvironmentLike,
    agent: PolicyLike | None = None,
    env_params: Params = None,
    agent_params: Params = None,
    *,
    load: PathLike | None = None,
    start: object = None,
    max_steps: StepLimit = "default",
    gamma: float | None = None,
    seed: int = 0,
    plugins: Plugins = (),
) -> Episode:
    """One episode of a policy, given as to `evaluate`. With none, of the optimal policy."""
    found = find_policy(
        env, agent, env_params, agent_params, load, max_steps, gamma, start, seed, plugins
    )
    return _record(*found, seed)


def _record(table: Table, policy: Policy, seed: int) -> Episode:
    steps, loops = trajectory(table, policy, seed)
    episode = Episode(table, [steps[0][0]])
    for _, action, reward, next_state, terminated in steps:
        episode.add(action, reward, next_state, terminated)
    if loops and not episode.terminated:
        episode.note = "The policy can loop for ever, and there is no step limit."
    return episode
