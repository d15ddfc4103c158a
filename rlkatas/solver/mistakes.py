"""Where a policy goes wrong, and what each wrong action costs."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, overload

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints, Policy
from rlkatas.base.frames import frame, html_table
from rlkatas.base.wording import number, significant
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.optimal import optimum
from rlkatas.solver.scores import TOLERANCE, Score, best_score
from rlkatas.tables.table import Table

SHOWN = 20


@dataclass(frozen=True)
class Mistake:
    """One state's wrong action."""

    state: int
    description: str
    action: str
    better: str
    cost: float
    """The value lost, on average, by following the policy here once and then acting optimally."""
    loops: bool
    """Whether the policy returns to this state for ever, where the optimal one does not."""
    probability: float
    """How often the policy takes this action here."""
    delays: bool
    """Whether it loses only time. `cost` is then what all such delays lose to the step limit."""

    is_legal: bool = True

    def __str__(self) -> str:
        how = f" with probability {number(self.probability)}" if self.probability < 1 else ""
        how += (
            ", which is illegal" if not self.is_legal else " and goes round in circles" * self.loops
        )
        cost = f"That costs {number(self.cost)}{' on average' if self.probability < 1 else ''}"
        if self.delays:
            cost = f"Such delays cost {number(self.cost)} within the step limit"
        elif not math.isfinite(self.cost):
            cost = "That can never be made up"
        return f"{self.description}: takes {self.action}{how}; {self.better} is better. {cost}."


class Mistakes(Sequence[Mistake]):
    """The mistakes in the states that a policy can reach: loops first, then by cost.

    The better action is always the solver's, so mending mistakes until there are none gives an
    optimal policy. The arrays `states`, `taken`, `better` and `costs` hold one entry for each.
    """

    def __init__(self, score: Score) -> None:
        self._table, self._delays = score.table, score.is_too_slow
        self.states = self.taken = self.better = np.empty(0, int)
        self.costs = np.empty(0)
        if not score.optimal:
            best = best_score(score.table)
            if score.optimal_value is not None or score.earned < best.earned:
                self._find(score, best.policy)

    def _find(self, score: Score, better: Ints) -> None:
        table, policy = score.table, score.policy
        chain = table.following(policy)
        states = np.flatnonzero(graph.reachable(chain))
        shares = _shares(table, policy, states)
        shares[np.arange(len(states)), better[states]] = 0
        loops = _loops(chain)[states]
        if table.gamma < 1 or score.optimal_value is None:  # then going on for ever may be right
            loops &= ~graph.never_ends(table.following(better))[states]
        regret, rounding = _regret(score, better, states, loops)
        losses = np.multiply(shares, regret, out=np.zeros_like(shares), where=shares > 0)
        costs = losses.sum(axis=1)
        # Losses that are each too small to tell from rounding can still add up to a verdict.
        tests = ((losses > shares * rounding).any(axis=1), costs > 0, shares.any(axis=1))
        wrong = np.flatnonzero(next((test for test in tests if test.any()), tests[-1]))
        taken = np.where(costs > 0, losses.argmax(axis=1), shares.argmax(axis=1))
        order = wrong[np.lexsort((-_without_noise(costs[wrong]), ~loops[wrong]))]
        self.states, self.taken, self.costs = states[order], taken[order], costs[order]
        self.better, self._loops = better[self.states], loops[order]
        self._probabilities = shares[order, self.taken]
        if self._delays or (score.optimal_value is None and not self.costs.any()):
            self._delays = True
            self.costs = np.full(len(order), best_score(table).earned - score.earned)

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return "\n".join(map(str, self[:SHOWN])) or "No mistakes."

    def _repr_html_(self) -> str:
        return self.html(SHOWN)

    def html(self, most: int) -> str:
        shown = ("description", "action", "better", "cost", "loops")
        rows = [{name: getattr(mistake, name) for name in shown} for mistake in self[:most]]
        caption = f"The worst {most} of {len(self):,} mistakes" * (len(self) > most)
        return html_table(rows, caption) or "No mistakes."

    def to_frame(self) -> Any:
        """A pandas data frame with a row for each mistake."""
        return frame(list(map(asdict, self)), [field.name for field in fields(Mistake)])

    @overload
    def __getitem__(self, index: int) -> Mistake: ...
    @overload
    def __getitem__(self, index: slice) -> list[Mistake]: ...
    def __getitem__(self, index: int | slice) -> Mistake | list[Mistake]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        state, names = int(self.states[index]), self._table.actions
        return Mistake(
            state,
            self._table.describe(state),
            action=names[self.taken[index]],
            better=names[self.better[index]],
            cost=significant(self.costs[index], 10),
            loops=bool(self._loops[index]),
            probability=significant(self._probabilities[index], 10),
            delays=self._delays,
            is_legal=self._table.is_legal(state, self.taken[index]),
        )


def _shares(table: Table, policy: Policy, states: Ints) -> Floats:
    """The probability of each action in these states."""
    if policy.ndim == 2:
        return np.array(policy[states], float)
    return np.asarray(policy[states, None] == np.arange(table.n_actions), float)


def _regret(score: Score, better: Ints, states: Ints, loops: Flags) -> tuple[Floats, Floats]:
    """What each action loses beside the better one, and how much of that could be rounding."""
    table = score.table
    if score.is_too_slow:  # every value is the best, so count the steps
        table = replace(table, reward=np.full(table.n_transitions, -1.0))
        values = evaluate_policy(table, better, 1.0)
    elif score.optimal_value is None:
        steps_after = table.max_steps and table.max_steps - 1
        values = (
            evaluate_policy(table, better, 1.0, steps_after)
            if steps_after != 0
            else np.zeros(table.n_states)
        )
    else:
        values = optimum(table, table.gamma).values
    q = table.action_values(values, table.gamma)[states]
    best = q[np.arange(len(states)), better[states], None]
    rounding = TOLERANCE * np.abs(np.where(np.isfinite(best), best, 0.0))
    with np.errstate(invalid="ignore"):
        regret = np.fmax(best - q, 0.0)
    if table.gamma == 1 and score.optimal_value is not None:
        # A loop may lose nothing at any one step, yet give up the whole value.
        with np.errstate(invalid="ignore"):
            lost = np.nan_to_num(best - score.values[states, None], nan=np.inf, posinf=np.inf)
        is_free = loops & (score.table.following(score.policy).expected_reward[states] == 0)
        regret = np.where(is_free[:, None] & (regret <= rounding), np.fmax(lost, 0.0), regret)
    return regret, rounding


def _without_noise(costs: Floats) -> Floats:
    """So that equal costs are listed by state, at any scale."""
    largest = costs.max(where=np.isfinite(costs), initial=0.0)
    return np.asarray((costs / (largest or 1.0)).round(9))


def _loops(chain: Table) -> Flags:
    if not chain.deterministic:
        return graph.end_components(chain, np.ones(chain.n_states, bool))
    # After n steps a walk is on its cycle, and every state of a cycle is where some walk is then.
    end = np.append(np.where(chain.terminated, chain.n_states, chain.next_state), [chain.n_states])
    for _ in range(chain.n_states.bit_length()):
        end = end[end]
    return np.bincount(end)[:-1] > 0
