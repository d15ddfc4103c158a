"""Read a Gymnasium environment's table `P`, forgiving rounding and nothing else."""

import math
from typing import Any

from rlkatas import Outcome, RlkatasError

ROUNDING = 1e-6  # float32 keeps about seven digits
EXACT = 1e-12  # a sum this near to 1 is left as it is

Rows = dict[tuple[int, int], list[Outcome]]  # by state and action


def read_rows(name: str, table: Any, n_states: int, n_actions: int) -> Rows:
    """Each row that `P` has. It may leave out those of a terminal state."""
    rows = {}
    for state in range(n_states):
        for action in range(n_actions):
            try:
                listed = table[state][action]
            except LookupError:
                continue
            except TypeError as error:
                raise RlkatasError(f"P of {name} must be indexed as P[state][action].") from error
            where = f"P of {name} in state {state}, action {action}"
            if row := _row(listed, n_states, where):
                rows[state, action] = row
    return rows


def states_in_play(name: str, rows: Rows, starts: list[int], n_actions: int) -> set[int]:
    """The states in which an episode may go on. Each needs all of its rows."""
    queue, found = list(starts), set(starts)
    for state in queue:
        for action in range(n_actions):
            if (state, action) not in rows:
                raise RlkatasError(f"P of {name} has no outcome in state {state}, action {action}.")
            for probability, next_state, _, terminated in rows[state, action]:
                if probability and not terminated and next_state not in found:
                    found.add(next_state)
                    queue.append(next_state)
    return found


def distribution(chances: list[float], where: str) -> list[float]:
    """The probabilities, with what rounding did to them undone."""
    if not (total := math.fsum(chances)) or not abs(total - 1) <= ROUNDING:
        raise RlkatasError(f"{where}: the probabilities sum to {total:.10g}, not 1.")
    if min(chances) < -ROUNDING:
        raise RlkatasError(f"{where}: the probability {min(chances):.10g} is below 0.")
    chances = [max(chance, 0.0) for chance in chances]
    total = math.fsum(chances)
    return chances if abs(total - 1) <= EXACT else [chance / total for chance in chances]


def _row(listed: Any, n_states: int, where: str) -> list[Outcome]:
    try:
        row = [
            Outcome(float(probability), next_state, float(reward), bool(terminated))
            for probability, next_state, reward, terminated in listed
        ]
    except (TypeError, ValueError) as error:
        raise RlkatasError(
            f"{where}: expected a list of (probability, next_state, reward, terminated), and "
            f"found {listed!r:.100}."
        ) from error
    if not row:
        return row
    for outcome in row:
        if not (0 <= outcome.next_state < n_states and outcome.next_state % 1 == 0):
            raise RlkatasError(
                f"{where}: the next state {outcome.next_state} is not from 0 to {n_states - 1}."
            )
        if not math.isfinite(outcome.reward):
            raise RlkatasError(f"{where}: the reward {outcome.reward} is not finite.")
    chances = distribution([outcome.probability for outcome in row], where)
    return [
        Outcome(chance, int(next_state), reward, terminated)
        for chance, (_, next_state, reward, terminated) in zip(chances, row, strict=True)
    ]
