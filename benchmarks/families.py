"""Tables that differ in structure. Each function takes about how many states to make."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import rlkatas
from rlkatas import Table


def from_arrays(next_state: Any, probability: Any, reward: Any, terminated: Any = False) -> Table:
    """The arguments broadcast to states x actions x outcomes."""
    columns = np.broadcast_arrays(next_state, probability, reward, terminated)
    n_states, n_actions, n_outcomes = columns[0].shape
    next_state, probability, reward, terminated = (column.flatten() for column in columns)
    return Table(
        n_states, tuple(map(str, range(n_actions))),
        np.arange(0, len(reward) + 1, n_outcomes, dtype=np.int32),
        probability.astype(float), next_state.astype(np.int32), reward.astype(float), terminated,
        np.zeros(len(reward), bool), np.ones(1), np.zeros(1, np.int32),
    )  # fmt: skip


def scattered(n: int, seed: int, actions: int = 4, outcomes: int = 5) -> Table:
    """Successors and rewards at random, with no end."""
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.ones(outcomes), (n, actions))
    return from_arrays(rng.integers(n, size=chances.shape), chances, rng.random((n, actions, 1)))


def wide(n: int, seed: int) -> Table:
    return scattered(n // 3, seed, actions=12, outcomes=30)


def web(n: int, seed: int) -> Table:
    """Deterministic, with no end."""
    return scattered(n, seed, outcomes=1)


def lake_map(side: int, seed: int, folder: Path, holes: float = 0.03) -> Path:
    cells = np.random.default_rng(seed).choice(["F", "H"], (side, side), p=[1 - holes, holes])
    cells[:2, :2] = cells[-2:, -2:] = "F"
    cells[0, 0], cells[-1, -1] = "S", "G"
    (file := folder / "lake.txt").write_text("\n".join(map("".join, cells)))
    return file


def lake(n: int, seed: int) -> Table:
    with TemporaryDirectory() as folder:
        return rlkatas.build_table(
            "frozen-lake", {"map": lake_map(round(n**0.5), seed, Path(folder))}
        )


def noisy_tower(n: int, seed: int) -> Table:
    return rlkatas.build_table(
        "hanoi", {"disks": round(np.log(n) / np.log(3)), "noise": 0.1 + seed / 50}
    )


def corridor(n: int, seed: int) -> Table:
    """Deterministic, with one reward just before its end."""
    state = np.arange(n)[:, None, None]
    after = np.clip(state + np.array([-1, 1])[:, None], 0, n - 1)
    after[-2:] = n - 1
    return from_arrays(after, 1.0, (state == n - 3) & (after == n - 2), after == n - 1)


def queue(n: int, seed: int) -> Table:
    """A birth-death chain with no end, in which faster service costs more."""
    length, service = np.arange(n)[:, None, None], np.array([0.2, 0.35, 0.5])[:, None]
    arrival = 0.3 + seed / 100
    chances = np.concatenate([service, 1 - service - arrival, 0 * service + arrival], axis=1)
    after = np.clip(length + np.array([-1, 0, 1]), 0, n - 1)
    return from_arrays(after, chances, -length / 20 - 30 * service**2)


def stages(n: int, seed: int) -> Table:
    """No cycles: 100 stages, with the states numbered at random."""
    rng, width = np.random.default_rng(seed), n // 100
    stage, names = np.arange(n) // width, rng.permutation(n)
    after = (stage[:, None, None] + 1) * width + rng.integers(width, size=(n, 4, 3))
    rows = np.argsort(names)
    return from_arrays(
        names[after % n][rows], 1 / 3, rng.normal(size=(n, 4, 1)), (after >= n)[rows]
    )


def torus(n: int, seed: int) -> Table:
    """A slippery grid with no edge and no end, and a random reward in every cell."""
    side = round(n**0.5)
    cells = np.arange(side**2).reshape(side, side)
    beside = [np.roll(cells, step, axis).ravel() for step in (1, -1) for axis in (0, 1)]
    rewards = np.random.default_rng(seed).normal(size=(side**2, 1, 1))
    return from_arrays(np.stack(beside, axis=1)[:, None], 0.05 + 0.8 * np.eye(4), rewards)


def forest(n: int, seed: int) -> Table:
    """Wait for the trees to age, at the risk of fire, or cut them. Every state leads to state 0."""
    age = np.arange(n)[:, None, None]
    after = np.minimum(age + 1, n - 1) * np.array([[1, 0], [0, 0]])
    rewards = np.where(age == n - 1, [[4], [2]], [[0], [1]] * (age > 0))
    return from_arrays(after, [0.9 - seed / 50, 0.1 + seed / 50], rewards)


# Each with its gamma and its smaller size.
FAMILIES: list[tuple[Callable[[int, int], Table], float, int]] = [
    (scattered, 0.99, 2_000),
    (wide, 0.95, 3_000),
    (web, 0.99, 5_000),
    (lake, 0.999, 10_000),
    (noisy_tower, 0.9999, 2_000),
    (corridor, 0.999, 1_000),
    (queue, 0.999, 2_000),
    (stages, 0.99, 5_000),
    (torus, 0.99, 2_500),
    (forest, 0.96, 10_000),
    (lake, 1.0, 10_000),
    (noisy_tower, 1.0, 2_000),
    (stages, 1.0, 5_000),
]
