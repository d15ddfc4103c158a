"""Ask an environment's rules about every state and action, and store the answers."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rlkatas.base.arrays import Flags, Floats, Ints
from rlkatas.base.options import ENGINE, GAMMA, MAX_STEPS, EngineChoice, Progress, StepLimit
from rlkatas.engines import Engine, Mode, falling_back
from rlkatas.plugins.legality import read_legal, read_noise
from rlkatas.plugins.numbering import numbered
from rlkatas.plugins.recipes import EnvironmentLike, Params, Plugins, Recipe, recipe
from rlkatas.solver.continuing import episode_length
from rlkatas.tables import rules
from rlkatas.tables.failures import BrokenTableError, Failure, state_in_words
from rlkatas.tables.table import Table
from rlkatas_registry import Environment, RlkatasError, explain, natural_of

MAX_TRANSITIONS = 30_000_000
COMPILED_FROM = 500_000  # rows. The size decides and not the clock, so a table is always the same.
COLUMN_TYPES = (np.float64, np.int32, np.float64, np.bool_, np.bool_)


def build_table(
    env: EnvironmentLike,
    env_params: Params = None,
    *,
    max_steps: StepLimit = "default",
    gamma: float | None = None,
    start: object = None,
    seed: int | None = None,
    engine: EngineChoice = "auto",
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Table:
    """The transition table of an environment given by name, class or instance.

    `max_steps`, `gamma` and `start` replace the environment's own. `seed` fixes rules that are
    generated at random.
    """
    limit = max_steps if max_steps == "default" else MAX_STEPS.check(max_steps)
    gamma = None if gamma is None else GAMMA.check(gamma)
    engine = "python" if ENGINE.check(engine) == "python" else "auto"
    if isinstance(env, Table | Environment) and env_params:
        raise RlkatasError("Parameters go with an environment's name or class, not a built one.")
    if isinstance(env, Table):
        table = env
    elif isinstance(env, Environment):
        table = tabulate(env, type(env).__name__, {}, engine, progress)
    else:
        found = recipe("environment", env, env_params, plugins)
        table = tabulate(
            _seeded(found, seed).environment(), found.name, found.params, engine, progress
        )
    if gamma not in (None, table.gamma):
        table = table.variant(gamma=gamma)
    if limit == "default" and table.max_steps is None and table is not env:
        limit = episode_length(table)
    if limit not in ("default", table.max_steps):
        table = table.variant(max_steps=limit)
    return table if start is None else table.starting_at(table.number_of(start, "start"))


def lasting_params(table: Table) -> dict[str, Any]:
    """The parameters that build this table again, in any folder and with any seed."""
    if table.env is None:
        return table.params
    return {**table.params, **natural_of(table.env).saved_params()}


def _seeded(found: Recipe, seed: int | None) -> Recipe:
    name = found.plugin.seed_parameter
    return replace(found, params={name: seed} | found.params) if name and seed else found


def tabulate(
    env: Environment,
    name: str,
    params: dict[str, Any],
    mode: Mode = "auto",
    progress: Progress | None = None,
) -> Table:
    """Build the table, and refuse it if it breaks a basic rule."""
    env = numbered(env, name)
    _refuse(rules.size_failures(name, env))
    _check_size(name, int(env.n_states) * len(env.actions))
    legal = read_legal(env, name)
    capacity = _estimate_transitions(name, env, legal)
    starts = _read_starts(name, env)
    if mode == "auto" and env.n_states * len(env.actions) < COMPILED_FROM:
        mode = "python"
    indptr, columns = falling_back(
        lambda mode: _fill(
            name, env, Engine(fill_rows, env, name, mode), capacity, legal, progress
        ),
        mode,
    )
    noise = read_noise(env, name, legal)
    if legal is not None:
        legal = _fill_illegal_rows(name, env, legal, indptr, *columns)
    for array in (indptr, *columns):
        array.flags.writeable = False
    probability, next_state, reward, terminated, penalty = columns
    table = Table(
        int(env.n_states), tuple(env.actions), indptr, probability, next_state, reward, terminated,
        penalty,
        start_probability=np.array([chance for chance, _ in starts], np.float64),
        start_state=np.array([state for _, state in starts], np.int32),
        max_steps=None if env.max_steps is None else int(env.max_steps),
        name=name, params=params, env=env, gamma=float(env.gamma), legal=legal, noise=noise,
    )  # fmt: skip
    _refuse(rules.row_failures(table))
    return table


def fill_rows(
    env: Environment,
    budget: int,
    start: int,
    n_actions: int,
    legal: Flags,
    indptr: Ints,
    probability: Floats,
    next_states: Ints,
    rewards: Floats,
    terminates: Flags,
    penalty: Flags,
) -> int:
    """Store up to `budget` rows from `start` on, and return how many fitted."""
    entry, capacity = indptr[start], len(rewards)
    for row in range(start, start + budget):
        state, action = row // n_actions, row % n_actions
        if len(legal) and not legal[row]:
            if entry == capacity:
                return row - start
            entry = indptr[row + 1] = entry + 1  # room for `_fill_illegal_rows`
            continue
        for chance, next_state, reward, terminated in env.outcomes(state, action):
            if entry == capacity:
                return row - start
            if terminated not in (False, True) or not -(2**31) <= next_state < 2**31:
                raise TypeError
            if chance != 0:
                probability[entry] = chance
                next_states[entry] = next_state
                rewards[entry] = reward
                terminates[entry] = terminated
                penalty[entry] = env.is_penalty(state, action, next_state, reward)
                entry += 1
        indptr[row + 1] = entry
    return budget


def _fill(
    name: str,
    env: Environment,
    worker: Engine,
    capacity: int,
    legal: Flags | None,
    progress: Progress | None,
) -> tuple[Ints, list[Any]]:
    n_rows = int(env.n_states) * len(env.actions)
    indptr = np.full(n_rows + 1, -1, np.int32)
    indptr[0] = row = 0
    columns = [np.empty(capacity, kind) for kind in COLUMN_TYPES]
    asked = np.zeros(0, bool) if legal is None else legal.ravel()
    while row < n_rows:
        try:
            stored = worker.work(n_rows - row, row, len(env.actions), asked, indptr, *columns)
        except RlkatasError:
            raise
        except (Exception, SystemExit) as error:
            broken = int((indptr < 0).argmax()) - 1
            raise BrokenTableError([rules.unreadable_row(name, env, broken, error)]) from error
        if stored == 0:
            _check_size(name, capacity + 1)
            capacity = min(2 * capacity, MAX_TRANSITIONS)
            columns = [np.resize(column, capacity) for column in columns]
        row += stored
        if progress:
            progress("rows", row, n_rows)
    return indptr, [column[: indptr[-1]] for column in columns]


def _fill_illegal_rows(
    name: str, env: Environment, legal: Flags, indptr: Ints, probability: Floats, next_state: Ints,
    reward: Floats, terminated: Flags, penalty: Flags,
) -> Flags | None:  # fmt: skip
    """An illegal action stays put, and pays less than any real one, so it is never optimal.

    A state with no legal action must be terminal, and gets rows that end at once.
    """
    rows, is_over = np.flatnonzero(~legal), np.asarray(~legal.any(axis=1))
    entries, states = indptr[rows], rows // legal.shape[1]
    reward[entries], terminated[entries], next_state[entries], probability[entries] = (
        0.0,
        True,
        states,
        1.0,
    )
    entered = np.append(
        next_state[~terminated], [state for chance, state in env.starts() if chance]
    )
    if (stuck := entered[np.isin(entered, np.flatnonzero(is_over))]).size:
        where, expected = (
            state_in_words(env, int(stuck[0])),
            "a legal action wherever an episode goes on",
        )
        raise BrokenTableError([Failure(name, "legal-actions", expected, "none", where)])
    finite = reward[np.isfinite(reward)]
    cost = (np.abs(finite).max() or 1.0) - min(finite.min(), 0.0)
    terminated[entries], penalty[entries] = is_over[states], ~is_over[states]
    reward[entries] = np.where(is_over[states], 0.0, -cost)
    legal = legal | is_over[:, None]
    return None if legal.all() else legal


def _estimate_transitions(name: str, env: Environment, legal: Flags | None) -> int:
    """Size the table from a sample of its rows, so that a huge one is refused at once."""
    n_rows = int(env.n_states) * len(env.actions)
    sample = range(0, n_rows, n_rows // 200 * len(env.actions) + 1)
    sizes = [1] * len(sample)
    with suppress(Exception, SystemExit):  # building the table will name the broken row
        sizes = [
            len(list(env.outcomes(*divmod(row, len(env.actions)))))
            if legal is None or legal.flat[row]
            else 1
            for row in sample
        ]
    estimate = max(n_rows, n_rows * sum(sizes) // len(sizes))
    _check_size(name, estimate)
    return min(estimate + estimate // 4 + 1, MAX_TRANSITIONS)  # untouched pages cost nothing


def _check_size(name: str, transitions: int) -> None:
    if transitions > MAX_TRANSITIONS:
        raise RlkatasError(
            f"{name} is too large: its table would hold about {transitions:,} transitions or "
            f"more, and the limit is {MAX_TRANSITIONS:,}."
        )


def _read_starts(name: str, env: Environment) -> list[tuple[float, int]]:
    try:
        starts = list(env.starts())
    except (Exception, SystemExit) as error:
        expected = "a list of (probability, state) pairs"
        raise BrokenTableError([Failure(name, "starts", expected, explain(error))]) from error
    _refuse(rules.start_failures(name, env, starts))
    return [(chance, state) for chance, state in starts if chance > 0]


def _refuse(failures: Iterable[Failure]) -> None:
    if found := list(failures):
        raise BrokenTableError(found)
