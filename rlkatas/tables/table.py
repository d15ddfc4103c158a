"""The sparse transition table that everything else reads."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from rlkatas.base.arrays import Flags, Floats, Ints, Policy
from rlkatas.base.wording import titled
from rlkatas.tables.failures import state_in_words
from rlkatas.tables.fingerprints import digest
from rlkatas_registry import Environment, Outcome, Parameter, Range, RlkatasError, Task

Scalar = TypeVar("Scalar", bound=np.generic)
Function = TypeVar("Function", bound=Callable[..., Any])

CANCELLED = 1e-13  # a mean this small beside its terms is 0, as a fair bet's is


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Every outcome of every action in every state.

    Row `state * n_actions + action` owns the entries `indptr[row]` up to `indptr[row + 1]` of
    `probability`, `next_state`, `reward`, `terminated` and `penalty`. No row is empty.
    """

    n_states: int
    actions: Sequence[str]
    indptr: Ints
    probability: Floats
    next_state: Ints
    reward: Floats
    terminated: Flags
    penalty: Flags
    start_probability: Floats
    start_state: Ints
    max_steps: int | None = None
    name: str = "table"
    params: dict[str, Any] = field(default_factory=dict)
    env: Environment | None = None
    gamma: float = 1.0
    legal: Flags | None = None
    """States x actions, unless all are. An illegal action's row is a penalised step to nowhere."""
    noise: Floats | None = None
    """Each row's standard deviation of reward, unless all are 0. `reward` holds the means."""
    optima: dict[float, Any] = field(default_factory=dict, init=False)
    """The solver's answers by gamma. Variants of a table share them."""
    memo: dict[Any, Any] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {self.n_states:,} states, {self.n_actions} actions>"

    @property
    def title(self) -> str:
        """The name with the parameters that were given."""
        return titled(self.name, self.params)

    @property
    def rules(self) -> Environment:
        """The environment that the table was built from."""
        if self.env is None:
            raise RlkatasError(f"{self.name} is a bare table, with no environment to show.")
        return self.env

    @property
    def n_actions(self) -> int:
        return len(self.actions)

    @property
    def n_rows(self) -> int:
        return self.n_states * self.n_actions

    @property
    def n_transitions(self) -> int:
        return len(self.next_state)

    @property
    def deterministic(self) -> bool:
        return self.n_transitions == self.n_rows

    @cached_property
    def state(self) -> Ints:
        """The state that each transition leaves."""
        per_state = np.diff(self.indptr[:: self.n_actions])
        return np.repeat(np.arange(self.n_states, dtype=np.int32), per_state)

    @cached_property
    def row_numbers(self) -> Ints:
        """The row that owns each transition."""
        return np.repeat(np.arange(self.n_rows, dtype=np.int32), np.diff(self.indptr))

    @cached_property
    def weight(self) -> Floats:
        """The probabilities, scaled where a row's sum is further from 1 than rounding explains."""
        if self.deterministic:
            return np.ones(self.n_rows)
        totals = self.by_row(np.add, self.probability)
        is_exact = np.abs(totals - 1).max() <= 1e-15
        return self.probability if is_exact else self.probability / self.spread(totals)

    @cached_property
    def reward_range(self) -> tuple[float, float]:
        return float(self.reward.min()), float(self.reward.max())

    @cached_property
    def mean_reward_range(self) -> tuple[float, float]:
        return float(self.expected_reward.min()), float(self.expected_reward.max())

    @cached_property
    def expected_reward(self) -> Floats:
        """The mean reward of each row."""
        mean = self.mean_by_row(self.reward)
        if not self.deterministic and self.reward_range[0] < 0 < self.reward_range[1]:
            mean[np.abs(mean) <= CANCELLED * self.mean_by_row(np.abs(self.reward))] = 0.0
        return mean

    @cached_property
    def max_step_reward(self) -> float:
        """The highest reward of a step that does not end the episode."""
        if not self.terminated.any():
            return self.reward_range[1]
        return float(np.where(self.terminated, self.reward_range[0], self.reward).max())

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the transitions and starts, in their order."""
        return self.digest()

    def digest(self, is_relative: bool = True) -> str:
        wholes = self.indptr, self.next_state, self.terminated, self.start_state
        reals = [self.probability, self.reward, self.start_probability]
        reals += [] if self.noise is None else [self.noise]
        return digest(f"{self.n_states} {self.n_actions}", wholes, reals, is_relative)

    def row(self, state: int, action: int) -> list[Outcome]:
        """What can follow this action in this state."""
        action = Parameter("action", (int,), range=Range(0, self.n_actions - 1)).check(action)
        row = check_state(state, self.n_states) * self.n_actions + action
        entries = slice(self.indptr[row], self.indptr[row + 1])
        columns = (self.probability, self.next_state, self.reward, self.terminated)
        return list(map(Outcome, *(column[entries].tolist() for column in columns)))

    def row_of(self, entries: Any) -> Any:
        """The number of the row that owns this entry, or each of these."""
        return np.searchsorted(self.indptr, entries, side="right") - 1

    def is_legal(self, state: int, action: int) -> bool:
        return self.legal is None or bool(self.legal[state, action])

    @property
    def states(self) -> Sequence[Any]:
        """Each state as its environment has it: a value, or else its number."""
        rules: Any = self.env
        return rules.states if hasattr(rules, "natural") else range(self.n_states)

    def number_of(self, state: object, name: str = "state") -> int:
        """The number of a state that is given as its value, as that value's text or as a number."""
        if not isinstance(self.states, range):
            plain = "".join(str(state).split()).strip("()")
            for number, value in enumerate(self.states):
                if "".join(str(value).split()).strip("()") == plain:
                    return number
            if not plain.isdigit() or isinstance(self.states[0], int):
                raise RlkatasError(
                    f"{self.title} has no {name} {state}. Its states are like {self.states[0]!r}."
                )
        return check_state(state, self.n_states, name)

    def describe(self, state: int) -> str:
        """The state's number and its description."""
        return state_in_words(self.env, state)

    def task(self, for_planner: bool = False, can_loop: bool = True) -> Task:
        """What an agent is told."""
        if ("task", can_loop) not in self.memo:
            self.memo["task", can_loop] = replace(self._published, can_loop=can_loop)
        task: Task = self.memo["task", can_loop]
        return replace(task, _table=self) if for_planner else task

    @property
    def is_stochastic(self) -> bool:
        """Whether chance plays any part: in the next state, or in the reward."""
        return not self.deterministic or self.noise is not None

    @cached_property
    def _published(self) -> Task:
        sizes = self.n_states, self.n_actions, self.n_transitions, self.max_steps
        rewards = self.reward if self.legal is None else self.reward[self.spread(self.legal)]
        noise = 0.0 if self.noise is None else float(self.noise.max())
        extremes = (
            float(rewards.min()),
            float(rewards.max()),
            max(self.max_step_reward, float(rewards.min())),
        )
        return Task(*sizes, not self.is_stochastic, *extremes, self.gamma, noise, _legal=self.legal)

    def starting_at(self, state: int) -> Table:
        """The same table with one start."""
        start = np.array([check_state(state, self.n_states, "start")], np.int32)
        return self.variant(start_state=start, start_probability=np.ones(1))

    def variant(self, **changes: Any) -> Table:
        """The same transitions with other starts, another `max_steps` or another `gamma`."""
        other = copy.copy(self)
        vars(other).update(changes, memo={})
        for stale in ("fingerprint", "_published"):
            vars(other).pop(stale, None)
        return other

    def from_start(self, values: Floats) -> float:
        """The mean of the states' values over the start distribution."""
        with np.errstate(invalid="ignore"):
            return float((self.start_probability * values[self.start_state]).sum())

    def by_row(self, combine: np.ufunc, entries: NDArray[Scalar]) -> NDArray[Scalar]:
        """Combine one value per transition into one per row."""
        return entries if self.deterministic else combine.reduceat(entries, self.indptr[:-1])

    def any_by_row(self, entries: Flags) -> Flags:
        """Whether the flag is set for any of each row's transitions."""
        if self.deterministic:
            return entries
        found = np.zeros(self.n_rows, bool)
        found[self.row_numbers[entries]] = True
        return found

    def mean_by_row(self, entries: Floats | Flags) -> Floats:
        """Each row's expectation of one value per transition."""
        return (
            np.asarray(entries, float)
            if self.deterministic
            else self.by_row(np.add, self.weight * entries)
        )

    def spread(self, rows: NDArray[Scalar]) -> NDArray[Scalar]:
        """Repeat one value per row for each of its transitions."""
        return rows.ravel() if self.deterministic else rows.take(self.row_numbers)

    def action_values(self, values: Floats, gamma: float = 1.0) -> Floats:
        """The Bellman backup, states x actions: the reward, plus the next value unless it ended."""
        q = self.next_values(values, gamma)
        q += self.expected_reward
        return q.reshape(self.n_states, self.n_actions)

    def next_values(self, values: Floats, gamma: float) -> Floats:
        """Each row's discounted mean of the next state's value, which is 0 after an ending."""
        target = values.take(self.next_state)
        target[self.terminated] = 0.0
        with np.errstate(invalid="ignore"):
            means = self.mean_by_row(target)
        means *= gamma
        return means

    def following(self, policy: Policy) -> Table:
        """The Markov chain of a policy: a table whose only action is to follow it."""
        if policy.ndim == 1:
            rows = np.arange(0, self.n_rows, self.n_actions) + policy
            shares = np.ones(self.n_states)
        else:
            rows = np.flatnonzero(policy)
            shares = policy.ravel()[rows]
        sizes = self.indptr[rows + 1] - self.indptr[rows]
        begins = np.cumsum(sizes) - sizes
        kept = np.repeat(self.indptr[rows] - begins, sizes) + np.arange(sizes.sum())
        opens_a_state = np.diff(rows // self.n_actions, prepend=-1) > 0
        chain = replace(
            self,
            actions=("follow the policy",),
            indptr=np.append(begins[opens_a_state], len(kept)).astype(np.int32),
            probability=self.weight[kept] * np.repeat(shares, sizes),
            next_state=self.next_state[kept],
            reward=self.reward[kept],
            terminated=self.terminated[kept],
            penalty=self.penalty[kept],
            legal=None,
            noise=None,
        )
        if policy.ndim == 1:
            vars(chain)["expected_reward"] = self.expected_reward[rows]
        return chain


def per_table(function: Function) -> Function:
    """Remember what the function gives for a table, for as long as the table lives."""

    @wraps(function)
    def remembering(table: Table, *arguments: Any) -> Any:
        key = (function.__name__, *arguments)
        if key not in table.memo:
            table.memo[key] = function(table, *arguments)
        return table.memo[key]

    return cast(Function, remembering)


def check_state(state: object, n_states: int, name: str = "state") -> int:
    """The state as an int, or an error that gives the allowed range."""
    return int(Parameter(name, (int,), range=Range(0, n_states - 1)).check(state))
