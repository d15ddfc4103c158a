"""Why a run fell short. A cause is named only where the table and the run's record show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from rlkatas.base.arrays import Flags
from rlkatas.base.wording import count, number, percent
from rlkatas.diagnosis import evidence
from rlkatas.diagnosis.divergence import diverged
from rlkatas.runner.run import Run
from rlkatas.runner.snapshots import Snapshot
from rlkatas.runner.stopping import learns
from rlkatas.solver import graph
from rlkatas.solver.goals import chance_of_goal, goals, steps_to_goal, value_from
from rlkatas.solver.mistakes import Mistakes
from rlkatas.solver.scores import Score, best_policy
from rlkatas.tables.table import Table
from rlkatas_registry import Agent

RARELY = 1e-4  # a goal that even the optimal policy reaches this seldom is out of a learner's reach

EXPLORE = "It has to explore more: keep epsilon high for longer, or start from a high initial_q."


class Cause(NamedTuple):
    """A short name, and the advice in words."""

    name: str
    advice: str


def short_limit(table: Table) -> Cause | None:
    """The step limit, if it leaves no time to reach the goal."""
    if table.max_steps is None or table.max_steps >= table.n_states:
        return None
    any_ending = graph.distances_to(table, graph.best_endings(table))[table.start_state]
    if any_ending.max() <= table.max_steps or steps_to_goal(table) <= table.max_steps:
        return None
    starts = " from some starts" if len(table.start_state) > 1 else ""
    return Cause(
        "step-limit",
        f"The step limit of {table.max_steps:,} is too short: reaching the goal{starts} takes at "
        f"least {count(steps_to_goal(table), 'step')}. Raise --max-steps well above that.",
    )


def reservations(score: Score) -> Iterator[str]:
    """What to know about a policy that is optimal, yet does not reach the goal."""
    table = score.table
    if cause := short_limit(table):
        yield cause.advice
    elif table.gamma < 1 and goals(table).any() and chance_of_goal(table, score.policy) == 0:
        yield (
            f"It never reaches the goal, which at gamma {number(table.gamma, 12)} adds nothing "
            "that can be measured. Use a --gamma nearer 1."
        )


@dataclass
class Diagnosis:
    """The evidence about one run whose policy is not optimal."""

    run: Run
    untrained: Agent
    score: Score
    mistakes: Mistakes
    settings: dict[str, Any]
    snapshots: list[Snapshot]
    """From half and three quarters of the way, if it was stopped by its length."""
    missed_goal: bool
    """Whether there is a goal, and the agent is known never to have reached it."""

    def causes(self) -> list[Cause]:
        """The most telling first."""
        if self.score.best is None or not self.mistakes:
            return [self._never_ends()]
        if not learns(self.run.agent):
            return list(self._gamma())
        if cause := self._diverged() or self._illegal() or self._hopeless():
            return [cause]
        if cause := self._step_limit():
            return [cause, *self._gamma()]
        if self.missed_goal:
            return [self._never_reached_goal(), *self._gamma()]
        gamma, noise = list(self._gamma()), [*self._alpha(), *self._on_policy()]
        if noise or (gamma and self._favoured().all()):  # then no more learning would mend it
            return gamma + noise
        return gamma + list(self._unfinished())

    def _favoured(self) -> Flags:
        """The mistakes that are right at the agent's own gamma."""
        prefers, ties = evidence.favoured_at(
            self.run.table, self._constant("gamma") or 0, self.mistakes
        )
        return prefers | ties

    def _never_ends(self) -> Cause:
        return Cause(
            "never-ends",
            "At gamma 1 this task has no optimal value, so only the step limit bounds its return. "
            "The best behaviour then depends on the steps left, which a stationary policy cannot "
            "see. Give the task a --gamma below 1.",
        )

    def _diverged(self) -> Cause | None:
        run = self.run
        if not (sign := diverged(run.agent, self.untrained, run.table, run.steps)):
            return None
        return Cause(
            "diverged",
            f"The agent's values diverged: {sign}. Look for a learning rate above 1, a wrong sign "
            "in the update, or a division by zero. More episodes will not help.",
        )

    def _illegal(self) -> Cause | None:
        legal, mistakes = self.run.table.legal, self.mistakes
        if legal is None or legal[mistakes.states, mistakes.taken].all():
            return None
        return Cause(
            "illegal-actions",
            "The policy takes actions that do not exist in their states. Choose among those that "
            "`task.legal[state]` marks, in `act`, in `policy` and in the update's maximum.",
        )

    def _hopeless(self) -> Cause | None:
        table = self.run.table
        if not goals(table).any() or self.run.history.count(goals(table)) > 5:
            return None
        if (chance := chance_of_goal(table, best_policy(table))) >= RARELY:
            return None
        return Cause(
            "hopeless",
            f"The goal is all but out of reach: even the optimal policy gets there with "
            f"probability {number(chance, 3)}, so trial and error has nothing to learn from. Make "
            "the task more forgiving, or solve it with a planner.",
        )

    def _step_limit(self) -> Cause | None:
        table, history = self.run.table, self.run.history
        if table.max_steps is None:
            return None
        if cause := short_limit(table):
            return cause
        beyond = (graph.steps_from_start(table) >= table.max_steps)[table.state]
        gap = (self.score.optimal_value or 0.0) - self.score.rank[0]
        if (
            self.score.optimal_value is not None
            and beyond.any()
            and 2 * value_from(table, beyond) >= gap
        ):
            return Cause(
                "step-limit",
                f"The step limit of {table.max_steps:,} is too short: the optimal policy earns its "
                "rewards in states that no episode has time to reach. Raise --max-steps.",
            )
        if not goals(table).any() or 2 * history.terminated.sum() >= len(history):
            return None
        within, ever = (
            chance_of_goal(table, best_policy(table), n) for n in (table.max_steps, None)
        )
        if within > ever / 10:
            return None
        return Cause(
            "step-limit",
            f"The step limit of {table.max_steps:,} is too short: within it, even the optimal "
            f"policy reaches the goal in {percent(within)} of episodes, against {percent(ever)} "
            "with no limit. Raise --max-steps.",
        )

    def _never_reached_goal(self) -> Cause:
        visited = np.count_nonzero(self.run.visits)
        if self.snapshots and visited > 1.1 * self.snapshots[0].visited:
            remedy = "It was still finding new states, so train for longer."
        else:
            remedy = EXPLORE
        return Cause(
            "never-reached-goal",
            f"The agent never reached the goal in {count(self.run.episodes, 'episode')}, so it "
            f"has not seen what to aim for. {remedy}",
        )

    def _gamma(self) -> Iterator[Cause]:
        table, gamma = self.run.table, self._constant("gamma")
        if gamma is None or not 0 <= gamma <= 1:
            return
        has = f"The agent's gamma of {number(gamma, 12)}"
        remedy = (
            f"the task's gamma, {number(table.gamma, 12)}"
            if table.gamma < 1
            else "a gamma nearer 1"
        )
        prefers, ties = evidence.favoured_at(table, gamma, self.mistakes)
        if prefers.any():
            yield Cause(
                "gamma",
                f"{has} prefers another policy: at that discount, its action would be the best in "
                f"{count(int(prefers.sum()), 'state')} where it goes wrong. Use {remedy}.",
            )
        elif ties.any() and gamma == 1:
            yield Cause(
                "gamma",
                f"{has} makes actions tie: steps are free, so going in circles looks as good as "
                f"heading for the goal. Use {remedy if table.gamma < 1 else 'a gamma below 1'}.",
            )
        elif ties.any() and gamma < table.gamma:
            yield Cause(
                "gamma",
                f"{has} makes actions tie: the discount erases rewards that are many steps away, "
                f"as in {table.describe(self.mistakes.states[ties][0])}. Use {remedy}.",
            )

    def _alpha(self) -> Iterator[Cause]:
        alpha = self._constant("alpha")
        if alpha is None or not 0 < alpha <= 1 or self.settings.get("alpha_half_life"):
            return
        if noise := evidence.noise_behind(self.run, alpha, self.mistakes):
            yield Cause(
                "alpha",
                f"A constant alpha of {number(alpha)} is too high for this stochastic task. It "
                f"leaves errors of about {number(noise, 2)} in the action values, enough to hide "
                "which action is best. Use a lower alpha, or one that falls.",
            )

    def _on_policy(self) -> Iterator[Cause]:
        epsilon = evidence.learned_exploration(self.run.agent)
        if epsilon and evidence.suits_an_explorer(self.score, epsilon):
            yield Cause(
                "on-policy",
                f"An on-policy agent learns what is best while it explores. With epsilon at "
                f"{number(epsilon, 2)}, this policy does earn more than the optimal one would. Let "
                "epsilon decay to 0, or use an off-policy agent such as Q-learning.",
            )

    def _unfinished(self) -> Iterator[Cause]:
        run, table = self.run, self.run.table
        if len(self.snapshots) == 2 and evidence.is_learning(
            run, self.score, self.mistakes, self.snapshots
        ):
            yield Cause(
                "too-short",
                "The run was too short: the agent was still learning when it stopped. Train "
                "for more episodes.",
            )
        elif self.snapshots and evidence.stopped_trying(
            run, self.score, self.mistakes, self.snapshots
        ):
            yield Cause(
                "unexplored",
                "In the second half of the run, the better actions' values stood still, below "
                f"their true worth. {EXPLORE}",
            )
        elif run.first_episode == 0 and (unseen := evidence.unseen_beyond(run, self.mistakes)).size:
            yield Cause(
                "unexplored",
                f"The better actions lead to states that were never visited, such as "
                f"{table.describe(unseen[0])}. {EXPLORE}",
            )

    def _constant(self, name: str) -> float | None:
        """A setting's value, unless the agent has changed it while learning."""
        now = getattr(self.run.agent, name, None)
        given = self.settings.get(name, getattr(self.untrained, name, None))
        if not isinstance(given, Real) or (isinstance(now, Real) and now != given):
            return None
        return float(given)
