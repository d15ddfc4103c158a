"""One agent on one table: where the run stands, and what it has recorded."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from rlkatas.base.arrays import Flags, Floats, Ints, Policy
from rlkatas.base.frames import frame
from rlkatas.base.options import SEED
from rlkatas.engines import Engine, Mode
from rlkatas.runner import loop
from rlkatas.solver.policies import as_policy
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, RlkatasError, blame

CURVES = ("steps", "penalties", "return", "discounted_return")
FOR_EVER = 2**62
SHORT_EPISODE = 10  # a cautious guess at how short episodes get once an agent has learned


@dataclass(frozen=True, eq=False)
class History:
    """One entry per episode."""

    steps: Ints
    returns: Floats
    penalties: Ints
    discounted_returns: Floats
    endings: Ints
    """The table's transition that ended the episode, or -1 if it was cut short."""

    @property
    def terminated(self) -> Flags:
        return self.endings > loop.CUT_SHORT

    def count(self, transitions: Flags) -> int:
        """How many episodes ended by one of these transitions."""
        return int(transitions[self.endings[self.terminated]].sum())

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def _curves(self) -> tuple[Any, ...]:
        return self.steps, self.penalties, self.returns, self.discounted_returns

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each episode."""
        columns = dict(zip(CURVES, self._curves, strict=True))
        episodes = np.arange(1, len(self) + 1)
        return frame({"episode": episodes, **columns, "terminated": self.terminated})

    def binned(self, edges: Ints) -> Floats:
        """For each of CURVES, its mean over the episodes from each edge up to the next."""
        sums = [np.add.reduceat(column[: edges[-1]], edges[:-1]) for column in self._curves]
        return np.asarray(np.array(sums) / np.diff(edges))

    def means(self) -> dict[str, float | None]:
        """The mean of each of CURVES."""
        means = [float(column.sum()) / len(self) if self else None for column in self._curves]
        return {f"mean_{name}": mean for name, mean in zip(CURVES, means, strict=True)}


class BadActionError(RlkatasError):
    """An agent chose something that is not an action."""

    def __init__(self, agent: str, table: Table, action: object, state: int) -> None:
        self.action, self.state = action, state
        super().__init__(
            f"The agent {agent} chose the invalid action {action!r} in {table.describe(state)}. "
            f"The actions are 0 to {table.n_actions - 1}."
        )


def streams(seed: int) -> tuple[Generator, Generator]:
    """Independent random streams for the environment and the agent."""
    seeds = (np.random.SeedSequence(SEED.check(seed), spawn_key=(child,)) for child in range(2))
    for_environment, for_agent = map(np.random.default_rng, seeds)
    return for_environment, for_agent


def policy_of(agent: Agent, name: str, table: Table) -> Policy:
    """A checked copy of the agent's policy."""
    with blame(f"The agent {name}"):
        return as_policy(table, agent.policy(), f"The policy of the agent {name}")


class Run:
    """A run that can be advanced a stretch at a time."""

    def __init__(
        self,
        table: Table,
        agent: Agent,
        name: str,
        rng: Generator,
        mode: Mode = "auto",
        first_episode: int = 0,
    ) -> None:
        self.table, self.agent, self.name, self.rng = table, agent, name, rng
        self.engine = Engine(loop.run_steps, agent, f"The agent {name}", mode, loop.CALLS)
        self.mode = mode
        self.first_episode = first_episode
        self.visits = np.zeros(table.n_states, np.int64)
        self.longest_episode = table.max_steps or max(1_000_000, 200 * table.n_rows)
        """With no step limit, an episode this long is taken to be endless."""
        self.on_slice: Callable[[Run], None] = lambda _: None
        """Called before each slice of work, to show progress and to weigh the engines."""
        self._position = np.array([first_episode, loop.BETWEEN_EPISODES, 0])
        columns = (np.zeros(0, kind) for kind in (np.int64, float, np.int64, float, np.int32))
        self._record = loop.Record._make([*columns, self.visits, np.ones(1), np.zeros(1, np.int64)])
        rows = table.indptr, table.probability, table.next_state, table.reward, table.terminated
        noise = np.zeros(0) if table.noise is None else table.noise
        illegal = np.zeros(0, bool) if table.legal is None else ~table.legal.ravel()
        arrays = (
            table.start_probability.cumsum(),
            table.start_state,
            *rows,
            table.penalty,
            noise,
            illegal,
        )
        sizes = table.n_actions, table.max_steps or FOR_EVER, table.gamma
        self._dynamics = loop.Dynamics._make([*sizes, *map(_frozen, arrays)])

    @property
    def episodes(self) -> int:
        return int(self._position[loop.EPISODE]) - self.first_episode

    @property
    def steps(self) -> int:
        return int(self._position[loop.STEPS])

    @property
    def state(self) -> int | None:
        """Where the agent is, or None between episodes."""
        state = int(self._position[loop.STATE])
        return None if state == loop.BETWEEN_EPISODES else state

    @property
    def illegal_steps(self) -> int:
        return int(self._record.illegal[0])

    @property
    def steps_into_episode(self) -> int:
        if self.state is None:
            return 0
        return int(self._record.lengths[self._position[loop.EPISODE]])

    @property
    def endless(self) -> bool:
        return self.steps_into_episode >= self.longest_episode

    @property
    def history(self) -> History:
        columns: Any = self._record[:5]
        return History(*(column[self.first_episode :][: self.episodes] for column in columns))

    def is_short_of(self, episodes: int, steps: int) -> bool:
        return self.episodes < episodes and self.steps < steps and not self.endless

    def advance(self, episodes: int = FOR_EVER, steps: int = FOR_EVER) -> None:
        """Go on until the run has this many episodes or steps, or an episode proves endless."""
        with blame(f"The agent {self.name}"):
            try:
                while self.is_short_of(episodes, steps):
                    self.on_slice(self)
                    self._take_a_slice(episodes, steps - self.steps)
                    if self.agent.wants_to_plan:
                        self._let_the_agent_plan()
            except loop.InvalidActionError as error:
                raise BadActionError(self.name, self.table, *error.args) from None
            finally:
                self.engine.release()

    def cut_episode_short(self) -> None:
        """End the episode that is under way, as the step limit would."""
        if self.steps_into_episode:
            with blame(f"The agent {self.name}"):
                self.agent.end_episode()
            self._record.endings[self._position[loop.EPISODE]] = loop.CUT_SHORT
            self._position[loop.EPISODE] += 1
            self._position[loop.STATE] = loop.BETWEEN_EPISODES

    def expect_episodes(self, episodes: int, runs_after: int = 0) -> None:
        """Tell the engine how much work is left, if this and any later runs have that many."""
        left = episodes - self.episodes + runs_after * episodes
        so_far = self.steps / (self.episodes + 1)
        self.engine.expect(left * (min(so_far, 3 * SHORT_EPISODE) if self.steps else 1))

    def _take_a_slice(self, episodes: int, steps: int) -> None:
        if self._position[loop.EPISODE] >= len(self._record.lengths):
            room = max(1024, min(self.episodes, episodes - self.episodes))
            size = self._position[loop.EPISODE] + room
            longer = (
                np.concatenate([c, np.zeros(size - len(c), c.dtype)]) for c in self._record[:5]
            )
            self._record = loop.Record._make([*longer, *self._record[5:]])
        if self.table.max_steps is None:
            steps = min(steps, self.longest_episode - self.steps_into_episode)
        last_episode = min(self.first_episode + episodes, len(self._record.lengths))
        place = last_episode, self._position, self.rng
        self.engine.work(steps, *place, self._dynamics, self._record)

    def _let_the_agent_plan(self) -> None:
        self.engine.release()
        self.agent.wants_to_plan, began = False, time.perf_counter()
        self.agent.plan()
        self.engine.seconds += time.perf_counter() - began
        self.engine.refresh()


def _frozen(array: Any) -> Any:
    """A read-only view, so that compiled code sees one type whether or not a table was pickled."""
    view = array.view()
    view.flags.writeable = False
    return view
