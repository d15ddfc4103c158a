"""Other solvers. Each function sets its solver up, and gives a way to run each of its methods.

Setting up is not timed. A method gives the values of the states.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from rlkatas import Table

Methods = dict[str, Callable[[], Any]]
PRECISION = 1e-8


def _matrix(table: Table) -> Any:
    """Rows x states, with one more state that stands for the end."""
    end = table.n_states
    after = np.append(np.where(table.terminated, end, table.next_state), end)
    indptr = np.append(table.indptr, len(after))
    matrix = csr_matrix(
        (np.append(table.probability, 1), after, indptr), (table.n_rows + 1, end + 1)
    )
    matrix.sum_duplicates()
    return matrix


def quantecon(table: Table) -> Methods:
    from quantecon.markov import DiscreteDP

    states, actions = np.divmod(np.arange(table.n_rows + 1), table.n_actions)
    rewards = np.append(table.expected_reward, 0)
    problem = DiscreteDP(rewards, _matrix(table), table.gamma, states, actions)

    def run(method: str) -> Any:
        return problem.solve(method, epsilon=PRECISION, max_iter=10**7).v

    return {name: partial(run, name) for name in ("mpi", "pi", "vi")}


def mdpsolver(table: Table) -> Methods:
    import mdpsolver

    matrix, end = _matrix(table), table.n_states
    cuts = matrix.indptr[1:-1]

    def nested(entries: Any) -> list[Any]:
        rows = [row.tolist() for row in np.split(entries, cuts)]
        return [
            rows[first : first + table.n_actions] for first in range(0, len(rows), table.n_actions)
        ]

    rewards = table.expected_reward.reshape(end, -1).tolist() + [[0.0]]
    chances, successors = nested(matrix.data), nested(matrix.indices)

    def prepare(algorithm: str, update: str, parallel: bool) -> Callable[[], Any]:
        model = mdpsolver.model()  # a used one would begin from its last answer
        model.mdp(table.gamma, rewards, tranMatProbs=chances, tranMatColumns=successors)

        def run() -> Any:
            model.solve(algorithm, PRECISION, update, makeFinalCheck=False, parallel=parallel)
            return model.getValueVector

        return run

    choices = [("mpi", "standard", False), ("mpi", "standard", True), ("mpi", "gs", False)]
    choices += [("pi", "standard", False), ("vi", "gs", False)]
    return {" ".join(map(str, choice)): Prepared(partial(prepare, *choice)) for choice in choices}


class Prepared(partial[Any]):
    """A method that must be set up afresh for each run."""


def storm(table: Table) -> Methods:
    """At its default precision, 1e-6. A task that pays only at its goal is one of reachability."""
    import stormpy

    matrix, end = _matrix(table), table.n_states
    is_reachability = not table.reward[~table.terminated].any() and set(table.reward) == {0, 1}
    if is_reachability:  # the winning endings lead to a state of their own
        after = np.where(table.terminated, end + table.reward.astype(int), table.next_state)
        indptr = np.append(table.indptr, [len(after) + 1, len(after) + 2])
        matrix = csr_matrix(
            (np.append(table.probability, [1, 1]), np.append(after, [end, end + 1]), indptr)
        )
        matrix.sum_duplicates()
    builder = stormpy.datastructures.SparseMatrixBuilder[float](
        force_dimensions=False, has_custom_row_grouping=True
    )
    for row in range(matrix.shape[0]):
        if row % table.n_actions == 0 or row >= table.n_rows:
            builder.new_row_group(row)
        for entry in range(matrix.indptr[row], matrix.indptr[row + 1]):
            builder.add_next_value(row, int(matrix.indices[entry]), float(matrix.data[entry]))
    labels = stormpy.models.StateLabeling(matrix.shape[1])
    for label, state in (("init", 0), ("goal", matrix.shape[1] - 1)):
        labels.add_label(label)
        labels.add_label_to_state(label, state)
    costs = (-table.expected_reward).tolist() + [0.0] * (matrix.shape[0] - table.n_rows)
    rewards = {
        "cost": stormpy.models.SparseRewardModel[float](optional_state_action_reward_vector=costs)
    }
    model = stormpy.models.SparseMdp[float](
        stormpy.models.SparseModelComponents[float](builder.build(), labels, rewards)
    )
    [question] = stormpy.parse_properties(("Pmax" if is_reachability else "Rmin") + '=? [F "goal"]')

    def run(method: str | None) -> Any:
        settings = stormpy.Environment()
        if method:
            solver = settings.solver().min_max()
            solver.method = getattr(type(solver.method), method)
        result = stormpy.model_checking(model, question, environment=settings)
        return lambda: np.array(result.get_value_vector()) * (1 if is_reachability else -1)

    return {
        name or "default": partial(run, name)
        for name in (None, "VALUE_ITERATION", "POLICY_ITERATION")
    }
