"""Read an array as a policy."""

import numpy as np
from numpy.typing import ArrayLike

from rlkatas.base.arrays import Policy
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasError

TOLERANCE = 1e-6  # probabilities may have been float32


def as_policy(table: Table, array: ArrayLike, source: str, values_too: bool = False) -> Policy:
    """An action per state, or states x actions probabilities, as a checked copy.

    With `values_too`, a states x actions array that is not probabilities is read as action
    values, and the first of the highest legal ones in each row is chosen, as `argmax` does.
    """
    shape = table.n_states, table.n_actions
    try:
        found = np.array(array)
    except ValueError as error:
        raise RlkatasError(f"{source} is not a rectangular array of numbers.") from error
    if found.dtype.kind not in "biuf":
        raise RlkatasError(f"{source} must be an array of numbers, not {array!r:.60}.")
    if found.shape not in (shape, shape[:1]):
        turned = " Transpose it." if found.shape == shape[::-1] else ""
        raise RlkatasError(
            f"{source} has shape {found.shape}, but {table.title} needs {shape} for states x "
            f"actions, or {shape[:1]} for an action per state.{turned}"
        )
    if found.dtype.kind == "f" and (gaps := np.argwhere(np.isnan(found))).size:
        raise RlkatasError(
            f"{source} holds NaN, first in {table.describe(gaps[0][0])}. Look for a learning "
            "rate above 1 or a division by zero, and train it again."
        )
    if found.ndim == 1:
        if (
            wrong := np.flatnonzero(
                (found < 0)
                | (found >= table.n_actions)
                | (found != found.round() if found.dtype.kind == "f" else False)
            )
        ).size:
            raise RlkatasError(
                f"{source} has the action {found[wrong[0]]} in {table.describe(wrong[0])}, but "
                f"the actions are 0 to {table.n_actions - 1}."
            )
        return found.astype(np.int64)
    with np.errstate(invalid="ignore", over="ignore"):
        totals = found.sum(axis=1, dtype=np.float64)
    is_distribution = (found >= 0).all(axis=1) & (np.abs(totals - 1) <= TOLERANCE)
    if is_distribution.all():
        shares: Policy = found / totals[:, None]
        return shares
    if values_too:
        return np.asarray(
            (found if table.legal is None else np.where(table.legal, found, -np.inf)).argmax(axis=1)
        )
    state = int(is_distribution.argmin())
    raise RlkatasError(
        f"{source} has the row {found[state].tolist()} in {table.describe(state)}, which is not "
        "probabilities that sum to 1. For a table of action values, return q.argmax(axis=1)."
    )


def with_exploration(table: Table, policy: Policy, epsilon: float) -> Policy:
    """The policy that acts at random a share `epsilon` of the time."""
    if epsilon == 0:
        return policy
    shares = np.eye(table.n_actions)[policy] if policy.ndim == 1 else policy
    legal = table.task().legal
    explored: Policy = (1 - epsilon) * shares + epsilon * legal / legal.sum(axis=1, keepdims=True)
    return explored
