from typing import Any

import numpy as np
from numpy.random import Generator

import rlkatas
from rlkatas import Floats, Table, Task
from rlkatas.planning import reachable
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, real, show, whole
from rlkatas_envs.cliff_walking import CliffWalking
from rlkatas_envs.frozen_lake import FrozenLake
from rlkatas_envs.hanoi import Hanoi

BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value after an outcome that terminates. That makes Taxi worth 835 "
    "in place of 6.3, since the fare seems to be paid again and again.",
    "0.0 if terminated else ",
    "",
)
UNWEIGHTED = Pitfall(
    "ignores-probabilities",
    "Each outcome counts in full, or equally. Weight each by its probability.",
    "probability * (",
    "(",
)
REWARD_UNWEIGHTED = Pitfall(
    "reward-not-weighted",
    "The probability multiplies the future but not the reward. It applies to both.",
    "probability * (reward + (",
    "reward + (probability * (",
)
MERGED = Pitfall(
    "repeated-next-state-lost",
    "Two outcomes lead to the same state, and only one of them counts. Add up every entry.",
    "terminated in outcomes",
    "terminated in {o[1]: o for o in outcomes}.values()",
)
STOPS_EARLY = Pitfall(
    "stopping-test-misses-states",
    "You stop while values are still changing. The test must cover every state: keep the largest "
    "change of the whole sweep, and compare with a real copy of the old values, not the same list.",
    "change = max(change, abs(best - values[state]))",
    "change = abs(best - values[state])",
)
NO_ABS = Pitfall(
    "falling-values-not-counted",
    "You stop while values are still falling. A fall is a change too, so take its absolute value.",
    "abs(best - values[state])",
    "best - values[state]",
)
FROM_ZERO = Pitfall(
    "maximum-starts-at-0",
    "It fails where all values are negative. Start a running maximum at -inf, not at 0.",
    "best = max(action_value(outcomes, values, gamma) for outcomes in actions)",
    "best = max(0, *(action_value(outcomes, values, gamma) for outcomes in actions))",
)
INTEGERS = Pitfall(
    "integer-table",
    "Every value is a whole number, so the fractions are being lost. Keep the values as floats.",
    "            change = max",
    "            best = int(best)\n            change = max",
)

TOLERANCE, CLOSE = 1e-9, 1e-5


def check(code: Code) -> None:
    _check_action_value(code, [(1.0, 1, -1.0, False)], [2.0, 10.0], 0.9)
    _check_action_value(code, [(1.0, 1, 20.0, True)], [2.0, 10.0], 0.9)
    _check_action_value(code, [(0.8, 2, -1.0, False), (0.2, 0, 3.0, False)], [2.0, 7.0, -4.0], 0.5)
    _check_action_value(code, [(0.75, 0, -1.0, False), (0.25, 0, -100.0, False)], [-6.0, 1.0], 1.0)
    # On the lake values only rise, and on the cliff they only fall.
    problems = [(FrozenLake(), 0.9), (CliffWalking(), 1.0), (Hanoi(3, noise=0.2), 0.95)]
    solutions = [rlkatas.solve(env, gamma=gamma) for env, gamma in problems]
    for solution in solutions:
        _check_values(code, solution)
    for solution in solutions:
        table, q = solution.table, solution.q
        policy = code.best_actions(_as_lists(table), solution.values.tolist(), solution.gamma)
        for state, chosen in enumerate(
            items(policy, "What best_actions() returns", table.n_states)
        ):
            action = whole(chosen, "Each action")
            if action not in range(table.n_actions) or q[state, action] < q[state].max() - CLOSE:
                situation = f"{table.rules.render(state)}\n\nbest_actions(...)[{state}]"
                expect(
                    situation,
                    action,
                    int(q[state].argmax()),
                    f"the best of {show(q[state].round(3))}",
                    {FROM_ZERO: 0} if q[state].max() < 0 and solution is not solutions[0] else {},
                )


def _check_action_value(code: Code, outcomes: list[Any], values: list[float], gamma: float) -> None:
    found = real(code.action_value(list(outcomes), list(values), gamma), code.last_call)
    chance, next_state, reward, terminated = map(np.array, zip(*outcomes, strict=True))
    onward = gamma * np.array(values)[next_state]
    worth = reward + onward * ~terminated
    suspects = {
        BOOTSTRAPS: chance @ (reward + onward),
        UNWEIGHTED: worth.mean() if np.isclose(found, worth.mean()) else worth.sum(),
        REWARD_UNWEIGHTED: reward.sum() + chance @ (onward * ~terminated),
    }
    if len(set(next_state)) < len(next_state):
        suspects[MERGED] = chance[-1] * worth[-1]
    working = " + ".join(
        f"{p:g} x ({r:g}" + (")" if end else f" + {gamma:g} x {values[s]:g})")
        for p, s, r, end in outcomes
    )
    expect(code.last_call, found, float(chance @ worth), f"= {working}", suspects)


def _check_values(code: Code, solution: rlkatas.Solution) -> None:
    table, gamma, right = solution.table, solution.gamma, solution.values
    answer = code.value_iteration(_as_lists(table), gamma, TOLERANCE)
    answer = items(answer, "What value_iteration() returns", table.n_states)
    found = np.array([real(value, "Each value") for value in answer])
    if not (wrong := ~np.isclose(found, right, rtol=0, atol=CLOSE) & reachable(table)).any():
        return
    state = int(wrong.argmax())
    best = int(solution.q[state].argmax())
    again = table.action_values(found, gamma).max(axis=1)
    raise Wrong(
        f"{table.rules.render(state)}\n\nvalue_iteration() on {table.name} at gamma {gamma:g}, for "
        f"state {state}\n  expected {right[state]:.6g}   by the action {table.actions[best]}\n"
        f"  found    {found[state]:.6g}\nOne more sweep would change your values by up to "
        f"{np.abs(again - found).max():.3g}.",
        _diagnose(found, right),
    )


def _diagnose(found: Floats, right: Floats) -> Pitfall | None:
    if right.max() < 0:
        return FROM_ZERO if not found.any() else NO_ABS if (found >= right - CLOSE).all() else None
    if not found.any():  # the lake's values are all below 1
        return INTEGERS
    return STOPS_EARLY if (found >= 0).all() and (found <= right + CLOSE).all() else None


def _as_lists(table: Table) -> list[list[list[Any]]]:
    actions = range(table.n_actions)
    return [[table.row(state, action) for action in actions] for state in range(table.n_states)]


def pay_off(code: Code) -> rlkatas.Training:
    class YourPlan(rlkatas.Agent):
        planner = True

        def __init__(self, task: Task, rng: Generator) -> None:
            table = _as_lists(task.table)
            self.actions = code.best_actions(
                table, code.value_iteration(table, 1.0, TOLERANCE), 1.0
            )

        def act(self, state: int) -> int:
            return int(self.actions[state])

        def policy(self) -> Any:
            return self.actions

    return rlkatas.train("taxi", YourPlan, {"rainy": True}, episodes=600)
