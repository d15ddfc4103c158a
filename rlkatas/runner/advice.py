"""Why a run may fall short of the optimum, as far as the table can show."""

from collections.abc import Iterator

import numpy as np

from rlkatas.arrays import Policy
from rlkatas.runner.run import Run
from rlkatas.solver import graph
from rlkatas.solver.evaluation import evaluate_policy
from rlkatas.solver.scores import AGREEMENT, optimum
from rlkatas.tables.table import Table
from rlkatas.wording import count, number


def steps_to_goal(table: Table) -> float:
    """The fewest steps to the goal from the start that is furthest from it."""
    steps = graph.distances_to(table, graph.goals(table))[table.start_state]
    return float(steps.max(where=np.isfinite(steps), initial=0))


def short_limit(table: Table) -> str | None:
    """A warning, if the step limit leaves no time to reach the goal."""
    if table.max_steps is None or table.max_steps >= table.n_states:
        return None
    if (needed := int(steps_to_goal(table))) <= table.max_steps:
        return None
    starts = " from some starts" if len(table.start_state) > 1 else ""
    return (
        f"The step limit of {table.max_steps:,} is too short: reaching the goal{starts} takes at "
        f"least {count(needed, 'step')}. Raise --max-steps well above that."
    )


def likely_causes(run: Run, policy: Policy) -> Iterator[str]:
    """Explanations for a policy that is not optimal, the most telling first."""
    table, goals = run.table, graph.goals(run.table)
    if warning := short_limit(table):
        yield warning
    yield from _discount(table, getattr(run.agent, "gamma", None))
    if table.max_steps and not table.deterministic:
        best = table.from_start(optimum(table)[0])
        if table.from_start(evaluate_policy(table, policy)) >= best - AGREEMENT * 1000:
            yield (
                "With no step limit this policy would be optimal. The rest of the gap is for "
                "behaviour that watches the clock, which a fixed policy cannot do."
            )
            return
    if run.agent.planner:
        return
    on_the_brink = np.unique(table.state[goals])
    if goals.any() and not (run.history.terminated.any() and run.visited[on_the_brink].any()):
        yield (
            "The agent never reached the goal, so it has nothing to learn from yet. It needs more "
            "episodes, longer ones, or a higher initial_q to make it explore."
        )
    reachable = graph.reachable(table)
    if run.first_episode == 0 and (unseen := np.flatnonzero(reachable & ~run.visited)).size:
        yield (
            f"{len(unseen):,} of the {count(int(reachable.sum()), 'reachable state')} were never "
            f"visited, such as {table.describe(unseen[0])}."
        )


def _discount(table: Table, gamma: object) -> Iterator[str]:
    if not isinstance(gamma, float | int) or gamma >= 1 or not (steps := int(steps_to_goal(table))):
        return
    prize = float(table.reward[graph.goals(table)][0])
    walking = table.max_step_reward / (1 - gamma)  # what never arriving is worth
    if walking + gamma ** (steps - 1) * (prize - walking) == walking != prize:
        yield (
            f"The discount erases the goal: it is {count(steps, 'step')} away, and gamma "
            f"{number(gamma)} to the power {steps - 1} is too small to change a floating-point "
            "value, so all actions tie near the start. Use a gamma nearer 1."
        )
