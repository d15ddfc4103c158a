"""Compare rules that a learner wrote with an environment's, through the conformance code."""

from collections.abc import Callable

import rlkatas
from rlkatas import Difference, Environment, Outcome, Table
from rlkatas.planning import reachable


def with_rules(right: Table, outcome: Callable[[int, int], Outcome]) -> Table:
    """The table as the learner's rules would have it, wherever an agent has to act."""
    env, in_play = right.rules, reachable(right)

    class Yours(Environment):
        n_states, actions, max_steps = env.n_states, env.actions, env.max_steps
        describe, render = staticmethod(env.describe), staticmethod(env.render)

        def starts(self) -> list[tuple[float, int]]:
            return list(env.starts())

        def outcomes(self, state: int, action: int) -> list[Outcome]:
            return [outcome(state, action)] if in_play[state] else right.row(state, action)

    Yours.__name__ = f"your {right.name}"
    return rlkatas.build_table(Yours())


def first_difference(env: Environment, outcome: Callable[[int, int], Outcome]) -> Difference | None:
    right = rlkatas.build_table(env, engine="python")
    return next(rlkatas.differences(with_rules(right, outcome), right), None)
